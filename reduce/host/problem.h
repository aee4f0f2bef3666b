/* Readings of a problem that reduce_problem_describe has accepted. */
#ifndef REDUCE_PROBLEM_H
#define REDUCE_PROBLEM_H

#include <reduce.h>

static inline bool problem_reduces(const reduce_problem *problem, int axis) {
    return problem->axes & REDUCE_AXIS(axis);
}

/* The given strides, or the row-major ones. */
void problem_strides(const reduce_problem *problem, int64_t strides[REDUCE_MAX_RANK]);

/* The number of the output that `op` gives, or -1. */
static inline int64_t problem_output_of(const reduce_problem *problem, reduce_op op) {
    for (int i = 0; i < problem->op_count; i++)
        if (problem->ops[i] == op)
            return i;
    return -1;
}

#endif
