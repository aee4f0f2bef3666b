/* What a config says about a case's input and its answers. */
#ifndef HARNESS_DATA_SPEC_H
#define HARNESS_DATA_SPEC_H

#include "config/case.h"
#include "data/npy.h"
#include "data/number.h"

/* X(ID, name) */
#define DATA_DISTRIBUTIONS(X) \
    X(UNIFORM, uniform)       \
    X(NORMAL, normal)         \
    X(WIDE, wide)             \
    X(CANCELLING, cancelling) \
    X(SPECIAL, special)

typedef enum data_kind {
#define DATA_ENUMERATE(id, name) DATA_##id,
    DATA_DISTRIBUTIONS(DATA_ENUMERATE)
#undef DATA_ENUMERATE
        DATA_VALUES,
    DATA_FILE
} data_kind;

/* NULL from DATA_VALUES on. */
const char *data_distribution_name(data_kind kind);

typedef struct number_list {
    const number *items;
    size_t count;
} number_list;

/* One entry of "set". */
typedef struct data_patch {
    int64_t index; /* in storage */
    number value;
} data_patch;

struct data_spec {
    data_kind kind;

    number_list values;        /* DATA_VALUES: repeated over the storage */
    const data_patch *patches; /* DATA_VALUES: in any order */
    size_t patch_count;

    const char *path; /* DATA_FILE: one that can be opened from the working directory */
    npy_header file;  /* its elements, in the file's own order, are the storage */
};

struct expectation {
    /* In the order of problem.ops, each repeated over the outputs; empty where none is given. */
    number_list answers[REDUCE_MAX_OPS];
};

/* For a case whose other fields are filled in. INVALID_ARGUMENT, with the cause, if `values` is
 * empty, a value is one that an integer dtype cannot hold, an index of `set` is outside the
 * storage, the file is smaller than the storage, or `expect` has more answers than there are
 * outputs. */
warp_status data_spec_check(const bench_case *bench);

#endif
