/* An op of the user's, run on the host by the library's plainest walk. */
#ifndef HARNESS_REPLAY_H
#define HARNESS_REPLAY_H

#include "data/layout.h"

typedef struct replay_slice replay_slice;

typedef struct replay {
    const bench_case *bench;
    replay_slice *slices; /* of the rows: one for each thread that a large input pays for */
    int64_t slice_count;
    const element_format *result;
    void *results; /* of the latest run */
} replay;

/* Of op `op_index` alone. Types other than WARP_DTYPE_DEFAULT replace the case's. `result`
 * is zeroed, or holds a replay to replace. */
warp_status replay_create(warp_device *cpu, const bench_case *bench, int op_index,
                          warp_dtype acc_dtype, warp_dtype out_dtype, replay *result);
/* Accepts one that is zeroed, or whose creation failed, and leaves it zeroed. */
void replay_destroy(replay *run);
warp_status replay_run(const replay *run, const void *storage);

static inline element_bits replay_bits(const replay *run, int64_t row) {
    return element_load(run->results, row, run->result->bytes);
}

static inline double replay_value(const replay *run, int64_t row) {
    return double_of_element(run->result, replay_bits(run, row));
}

/* The problem with that op alone. */
reduce_problem problem_of_one_op(const reduce_problem *problem, int op_index);

#endif
