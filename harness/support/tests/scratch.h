/* For tests that work on files: cmocka, a scratch folder, and assertions on text. */
#ifndef HARNESS_SCRATCH_H
#define HARNESS_SCRATCH_H

#include "support/json.h"

#include <assert_status.h>

/* A set-up that makes a fresh temporary folder the working directory, and its tear-down. */
int scratch_enter(void **state);
int scratch_leave(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

/* Writes the formatted text with each ' as ", which keeps JSON in C readable. */
void scratch_write(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Valid until the next call. */
const char *scratch_read(const char *path);
warp_status json_read_file(const char *path, size_t limit_bytes, cJSON **root);
size_t count_occurrences(const char *text, const char *part);

#define assert_contains(text, part) check_contains(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, 0, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, int wanted, const char *file, int line);

#endif
