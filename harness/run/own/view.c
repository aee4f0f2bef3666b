#include "run/own/view.h"

typedef enum part { OUTER, REDUCED, INNER, PART_COUNT } part;

typedef struct merged_axis {
    int64_t length, stride;
    bool is_broken; /* no one stride walks its axes in their order */
} merged_axis;

static void merge_axis(merged_axis *into, int64_t length, int64_t stride) {
    if (length == 1)
        return;
    into->is_broken |= into->length > 1 && (__int128)stride * length != into->stride;
    into->length *= length;
    into->stride = stride;
}

/* Kept axes are outer up to the first reduced one, and inner from there on. */
static void merge_axes(const reduce_problem *problem, merged_axis parts[PART_COUNT]) {
    part kept = OUTER;
    for (int axis = 0; axis < problem->rank; axis++) {
        bool is_reduced = problem->axes & REDUCE_AXIS(axis);
        merge_axis(&parts[is_reduced ? REDUCED : kept], problem->shape[axis],
                   problem->strides[axis]);
        kept = is_reduced ? INNER : kept;
    }
}

/* A stride that is never stepped along becomes the dense one. Gives whether they all are. */
static bool settle_strides(merged_axis parts[PART_COUNT], bool is_empty) {
    bool dense = true;
    int64_t dense_stride = 1;
    for (int at = INNER; at >= OUTER; at--) {
        if (is_empty || parts[at].length == 1)
            parts[at].stride = dense_stride;
        dense = dense && parts[at].stride == dense_stride;
        dense_stride *= parts[at].length;
    }
    return dense;
}

warp_status view_of(const bench_case *bench, kernel_problem *view) {
    merged_axis parts[PART_COUNT] = {{.length = 1}, {.length = 1}, {.length = 1}};
    merge_axes(&bench->problem, parts);
    bool is_empty = bench->info.output_count == 0 || bench->info.reduced_count == 0;
    if (!is_empty && (parts[OUTER].is_broken || parts[REDUCED].is_broken || parts[INNER].is_broken))
        return warp_fail(WARP_UNSUPPORTED_FEATURE,
                         "these axes and strides do not merge into outer x reduced x inner");
    view->dense = settle_strides(parts, is_empty) && !bench->problem.segmented;
    if (bench->problem.segmented)
        parts[OUTER] = (merged_axis){.length = bench->problem.segment_count};
    view->outer = parts[OUTER].length;
    view->reduced = parts[REDUCED].length;
    view->inner = parts[INNER].length;
    view->outer_stride = parts[OUTER].stride;
    view->reduced_stride = parts[REDUCED].stride;
    view->inner_stride = parts[INNER].stride;
    return WARP_OK;
}
