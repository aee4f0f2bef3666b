/* Readings of a problem that reduce_problem_describe has accepted. */
#ifndef REDUCE_PROBLEM_H
#define REDUCE_PROBLEM_H

#include <reduce.h>

static inline bool problem_reduces(const reduce_problem *problem, int axis) {
    return problem->axes & REDUCE_AXIS(axis);
}

/* The given strides, or the row-major ones. */
void problem_strides(const reduce_problem *problem, int64_t strides[REDUCE_MAX_RANK]);

#endif
