/* Allocation that never returns NULL: out of memory ends the program with a message and exit 3.
 * Linking this makes cJSON's allocations behave the same way. Release everything with free(). */
#ifndef HARNESS_MEMORY_H
#define HARNESS_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Passes on another allocator's result, unless it is NULL. */
void *or_exit(void *allocation) __attribute__((returns_nonnull));
/* Zeroed. */
void *allocate(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
/* Makes room for items[count], zeroed, in an array that only this function has ever sized:
 * `items = grow(items, count, sizeof *items); items[count++] = item;` starting from NULL. */
void *grow(void *items, size_t count, size_t item_bytes) __attribute__((returns_nonnull));

char *text_copy(const char *text) __attribute__((returns_nonnull));
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *text_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));
/* Extends `*text`, which is allocated or NULL, after `separator` unless it was NULL. */
void text_append(char **text, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
