#include "support/memory.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_OUT_OF_MEMORY = 3 };

void *or_exit(void *allocation) {
    if (!allocation) {
        fputs("reduce-bench: out of memory\n", stderr);
        exit(EXIT_OUT_OF_MEMORY);
    }
    return allocation;
}

void *allocate(size_t count, size_t item_bytes) {
    return or_exit(calloc(count ? count : 1, item_bytes));
}

/* The capacity is the count rounded up to a power of two, so it need not be stored. */
void *grow(void *items, size_t count, size_t item_bytes) {
    if ((count & (count - 1)) == 0)
        items = reallocarray(items, count ? 2 * count : 1, item_bytes);
    char *bytes = or_exit(items);
    memset(bytes + count * item_bytes, 0, item_bytes);
    return bytes;
}

char *text_copy(const char *text) {
    return or_exit(strdup(text));
}

char *text_vformat(const char *format, va_list arguments) {
    char *text;
    return or_exit(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void text_append(char **text, const char *separator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *addition = text_vformat(format, arguments);
    va_end(arguments);
    char *whole = text_format("%s%s%s", *text ? *text : "", *text ? separator : "", addition);
    free(addition);
    free(*text);
    *text = whole;
}

static void *allocate_for_json(size_t bytes) {
    return or_exit(malloc(bytes));
}

__attribute__((constructor)) static void hook_json(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
}
