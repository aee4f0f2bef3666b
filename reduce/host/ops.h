/* What the planner knows about each op: its types, and which problems it can answer. */
#ifndef REDUCE_OPS_H
#define REDUCE_OPS_H

#include <reduce.h>

typedef enum op_family {
    FAMILY_TOTAL,     /* sums and products; integers stay exact and wrap */
    FAMILY_STATISTIC, /* a real number, whatever the input */
    FAMILY_EXTREMUM,  /* one of the elements */
    FAMILY_MAGNITUDE, /* the magnitude of one of the elements */
    FAMILY_INDEX,
    FAMILY_TRUTH,
    FAMILY_COUNT
} op_family;

typedef struct op_traits {
    op_family family;
    bool additive;      /* its state is one number that merges by addition */
    bool needs_f32;     /* a half accumulator has too little range for it */
    bool selects;       /* gives k results for each row */
    size_t state_words; /* an upper bound on its state's fields */
} op_traits;

/* Of op `index`. A user's op has those of the op that it is like, which settle only its types. */
const op_traits *op_traits_at(const reduce_problem *problem, int index);
warp_dtype op_accumulator(op_family family, const reduce_problem *problem);
warp_dtype op_result_dtype(op_family family, const reduce_problem *problem);
int64_t op_result_bytes(const reduce_problem *problem, int index);
/* UNSUPPORTED_FEATURE if an op cannot work in the accumulator asked for. */
warp_status ops_check_accumulator(const reduce_problem *problem);

#endif
