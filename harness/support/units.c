/* The program never leaves the "C" locale, so the decimal mark is always a point. */
#include "support/units.h"

#include "support/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static short_text with_unit(double value, int decimals, const char *unit) {
    short_text result = {""};
    bool extreme = fabs(value) >= 1e7 || (value != 0 && fabs(value) < 1e-3);
    if (!isnan(value))
        snprintf(result.text, sizeof result.text, extreme ? "%.*e%s" : "%.*f%s",
                 extreme ? 1 : decimals, value, unit);
    return result;
}

static int decimals_for_three_digits(double value) {
    double size = fabs(value);
    return size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
}

short_text format_number(double value) {
    return with_unit(value, decimals_for_three_digits(value), "");
}

short_text format_time(double ns) {
    static const char *const units[] = {" ns", " us", " ms", " s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        ns /= 1000;
    return with_unit(ns, decimals_for_three_digits(ns), units[unit]);
}

short_text format_bytes(double bytes) {
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    return with_unit(bytes, bytes == floor(bytes) ? 0 : decimals_for_three_digits(bytes),
                     units[unit]);
}

short_text format_percent(double fraction) {
    double percent = round(1000 * fraction) / 10;
    return with_unit(percent, fabs(percent) < 10 && percent != 0, "%");
}

short_text format_exact(double value) {
    if (isnan(value))
        return (short_text){"nan"};
    short_text result;
    if (value >= 1 && value < 1e15 && value == floor(value)) { /* the same text, sooner */
        snprintf(result.text, sizeof result.text, "%lld", (long long)value);
        return result;
    }
    snprintf(result.text, sizeof result.text, "%.15g", value);
    if (strtod(result.text, NULL) != value)
        snprintf(result.text, sizeof result.text, "%.17g", value);
    return result;
}
