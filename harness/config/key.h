/* A problem in words. */
#ifndef HARNESS_CONFIG_KEY_H
#define HARNESS_CONFIG_KEY_H

#include "config/setting.h"

typedef struct ops_text {
    char text[REDUCE_MAX_OPS * sizeof "count_nonzero"];
} ops_text;

/* To free. */
char *case_key(const bench_case *bench, const char *data_label);
ops_text op_list_text(const reduce_problem *problem); /* "mean+var" */
integer_list reduced_axes(const reduce_problem *problem);

#endif
