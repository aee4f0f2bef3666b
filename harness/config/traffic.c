/* The bytes that any implementation of a case must move. */
#include "config/case.h"

#include <stdlib.h>

typedef struct axis_step {
    int64_t stride, length;
} axis_step;

static int by_stride(const void *left, const void *right) {
    const axis_step *a = left, *b = right;
    return (a->stride > b->stride) - (a->stride < b->stride);
}

/* The axes that move through memory, by rising stride. One whose steps land inside the run before
 * it, as a sliding window's do, only lengthens that run. */
static size_t find_runs(const reduce_problem *problem, axis_step runs[REDUCE_MAX_RANK]) {
    size_t axes = 0, count = 0;
    for (int axis = 0; axis < problem->rank; axis++)
        if (problem->shape[axis] > 1 && problem->strides[axis] != 0)
            runs[axes++] = (axis_step){llabs(problem->strides[axis]), problem->shape[axis]};
    qsort(runs, axes, sizeof *runs, by_stride);
    for (size_t i = 0; i < axes; i++) {
        axis_step *last = count ? &runs[count - 1] : NULL;
        if (last && runs[i].stride % last->stride == 0 &&
            runs[i].stride / last->stride <= last->length)
            last->length += (runs[i].length - 1) * (runs[i].stride / last->stride);
        else
            runs[count++] = runs[i];
    }
    return count;
}

/* Exact, except where strides that do not divide each other overlap: there, an upper bound. */
static int64_t distinct_elements(const bench_case *bench) {
    int64_t span = bench->info.highest_offset - bench->info.lowest_offset + 1;
    if (span == 0)
        return 0;
    axis_step runs[REDUCE_MAX_RANK];
    int64_t elements = 1;
    for (size_t i = find_runs(&bench->problem, runs); i-- > 0;)
        elements *= runs[i].length;
    const int64_t *offsets = bench->segments ? bench->segments->offsets : NULL;
    int64_t most = offsets ? offsets[bench->problem.segment_count] - offsets[0] : span;
    return elements < most ? elements : most;
}

uint64_t case_traffic_bytes(const bench_case *bench) {
    if (bench->primitive)
        return 0;
    uint64_t bytes = (uint64_t)distinct_elements(bench) * warp_dtype_bytes(bench->problem.dtype);
    for (int i = 0; i < bench->problem.op_count; i++)
        bytes +=
            (uint64_t)bench->info.result_counts[i] * warp_dtype_bytes(bench->info.result_dtypes[i]);
    if (bench->problem.segmented)
        bytes += (uint64_t)(bench->problem.segment_count + 1) * sizeof(int64_t);
    return bytes;
}
