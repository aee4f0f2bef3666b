/* Numbers for people. The text lasts to the end of the calling expression:
 * `printf("%s", format_time(ns).text)`. NaN, which stands for "none", gives "". */
#ifndef HARNESS_UNITS_H
#define HARNESS_UNITS_H

typedef struct short_text {
    char text[48];
} short_text;

short_text format_number(double value);     /* "0.123", "12.3", "1234", "1.2e-07" */
short_text format_time(double ns);          /* "12.3 us", "1.50 s" */
short_text format_bytes(double bytes);      /* "512 B", "1.50 MiB" */
short_text format_percent(double fraction); /* "87%", "4.2%" */
/* Reads back as the same double. Non-finite values give "nan", "inf" and "-inf". */
short_text format_exact(double value);

#endif
