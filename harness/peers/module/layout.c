/* Sorts and merges a problem's axes, so that the library sees the simplest view of it. */
#include "peers/module/module.h"

#include <stdlib.h>

typedef struct axis_step {
    int64_t length, stride;
} axis_step;

bool needs_index(const reduce_problem *problem) {
    for (int i = 0; i < problem->op_count; i++)
        if (problem->ops[i] == REDUCE_ARGMIN || problem->ops[i] == REDUCE_ARGMAX)
            return true;
    return false;
}

static int by_falling_stride(const void *left, const void *right) {
    const axis_step *a = left, *b = right;
    return (a->stride < b->stride) - (a->stride > b->stride);
}

/* The reduced axes or the kept ones, in order, without those of length 1. */
static int select_axes(const reduce_problem *problem, bool reduced, axis_step *steps) {
    int count = 0;
    int64_t row_major = 1;
    axis_step all[REDUCE_MAX_RANK];
    for (int axis = problem->rank - 1; axis >= 0; row_major *= problem->shape[axis--])
        all[axis] = (axis_step){problem->shape[axis],
                                problem->strided ? problem->strides[axis] : row_major};
    for (int axis = 0; axis < problem->rank; axis++)
        if (all[axis].length > 1 && reduced == ((problem->axes & REDUCE_AXIS(axis)) != 0))
            steps[count++] = all[axis];
    return count;
}

static peer_axes merge_axes(const axis_step *steps, int count) {
    peer_axes axes = {.rank = 1, .shape = {1}, .strides = {1}};
    for (int i = 0; i < count; i++) {
        if (i > 0 && axes.strides[axes.rank - 1] != steps[i].length * steps[i].stride)
            axes.shape[axes.rank++] = 1;
        axes.shape[axes.rank - 1] *= steps[i].length;
        axes.strides[axes.rank - 1] = steps[i].stride;
    }
    return axes;
}

peer_layout peer_layout_of(const reduce_problem *problem, const reduce_problem_info *info) {
    peer_layout layout = {.rows = info->output_count,
                          .length = info->reduced_count,
                          .origin = -info->lowest_offset,
                          .ddof = problem->ddof};
    axis_step steps[REDUCE_MAX_RANK] = {{0}};
    layout.kept = merge_axes(steps, select_axes(problem, false, steps));
    int count = select_axes(problem, true, steps);
    if (!needs_index(problem) && !problem->segmented) {
        /* Any order will do, so a row is walked forwards through memory. */
        for (int i = 0; i < count; i++) {
            if (steps[i].stride < 0)
                layout.origin += (steps[i].length - 1) * steps[i].stride;
            steps[i].stride = llabs(steps[i].stride);
        }
        qsort(steps, (size_t)count, sizeof *steps, by_falling_stride);
    }
    layout.reduced = merge_axes(steps, count);
    return layout;
}
