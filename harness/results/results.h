/* Result documents, {"format", "environment", "results"}, and the files made from them. */
#ifndef HARNESS_RESULTS_H
#define HARNESS_RESULTS_H

#include <cjson/cJSON.h>
#include <warp_runtime.h>

enum { RESULTS_FORMAT = 1 };

/* Where several apply, the lowest non-zero one wins. */
typedef enum exit_code {
    EXIT_RIGHT = 0,
    EXIT_WRONG = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_COULD_NOT_RUN = 3,
    EXIT_SLOWER = 4,
    EXIT_TOO_NOISY = 5
} exit_code;

static inline exit_code exit_code_merge(exit_code a, exit_code b) {
    return a == EXIT_RIGHT || (b != EXIT_RIGHT && b < a) ? b : a;
}

/* Before a run: the ending names a format, the file can be written, and it is none of `inputs`. */
warp_status results_check_path(const char *path, const char *const *inputs, size_t input_count);
/* Replaces the file atomically, in the format that its ending names. */
warp_status results_write(const cJSON *document, const char *path);

/* argv[0] is the command's name. */
exit_code command_compare(int argc, char **argv);
exit_code command_gate(int argc, char **argv);
exit_code command_report(int argc, char **argv);

#endif
