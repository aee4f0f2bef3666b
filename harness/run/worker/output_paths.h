/* Where --save-outputs writes. No text of a config has a part in it. */
#ifndef HARNESS_OUTPUT_PATHS_H
#define HARNESS_OUTPUT_PATHS_H

#include "run/worker/task.h"

typedef struct output_paths {
    char *of_op[REDUCE_MAX_OPS];
} output_paths;

/* Before a run: refuses a directory that holds one of the inputs under a name like an output's. */
warp_status output_paths_check(const char *directory, const case_list *cases);
/* DIRECTORY/0007-cpu-auto-sum.npy: the case's number, backend, strategy and op; a user's
 * own are "kernel", and "custom" with the op's place. */
output_paths output_paths_make(const char *directory, const task *job);
void output_paths_free(output_paths *paths);

#endif
