/* A problem in words. */
#ifndef HARNESS_CONFIG_KEY_H
#define HARNESS_CONFIG_KEY_H

#include "config/entry.h"
#include "support/units.h"

typedef struct ops_text {
    char text[REDUCE_MAX_OPS * (CONFIG_MAX_NAME_BYTES + 1)];
} ops_text;

/* To free. */
char *case_key(const bench_case *bench, const char *data_label, const char *rows_label);
ops_text op_list_text(const reduce_problem *problem); /* "mean+var" */
integer_list reduced_axes(const reduce_problem *problem);

/* A long list of numbers stands in a key as its hash. */
typedef uint64_t number_hash;
static const number_hash NUMBER_HASH_START = UINT64_C(0xcbf29ce484222325);
number_hash hash_number(number_hash hash, number value, char separator);
short_text hash_text(number_hash hash);

#endif
