/* A pass over JSON text that allocates nothing. It finds the faults that cJSON lets through or
 * cannot explain, and those that would cost too much memory to parse. */
#ifndef HARNESS_JSON_SCAN_H
#define HARNESS_JSON_SCAN_H

#include "support/json.h"

#define JSON_BLANKS " \t\r\n"

typedef struct json_outline {
    const char *fault; /* NULL if there is none */
    const char *end;   /* the fault, the last character of the value, or else the NUL */
    const char *list_start, *list_end; /* between the brackets of the streamed list, or NULL */
} json_outline;

/* Stops at the end of the first value. */
json_outline json_scan(const char *text, const json_rules *rules);
/* In text that has no fault: where the key with this many before it starts. */
const char *json_scan_to_key(const char *text, size_t ordinal);

#endif
