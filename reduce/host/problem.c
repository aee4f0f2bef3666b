/* Validates a problem and works out its sizes and types. */
#include "problem.h"

#include "custom_op.h"
#include "ops.h"

#include <inttypes.h>
#include <string.h>

/* Leaves room to count bytes, and to round lengths up to whole tiles, in 64 bits. */
static const int64_t MAX_ELEMENTS = INT64_C(1) << 59;
/* The same, where a planner counts each row as thousands of elements. */
static const int64_t MAX_SEGMENTS = INT64_C(1) << 40;

static warp_status check_ops(const reduce_problem *problem) {
    if (problem->op_count < 1 || problem->op_count > REDUCE_MAX_OPS)
        return warp_fail(WARP_INVALID_ARGUMENT, "op_count is %d; it must be from 1 to %d",
                         problem->op_count, REDUCE_MAX_OPS);
    for (int i = 0; i < problem->op_count; i++) {
        if (problem->ops[i] == REDUCE_CUSTOM)
            WARP_TRY(custom_op_check(problem, i));
        const char *name = reduce_problem_op_name(problem, i);
        if (!name)
            return warp_fail(WARP_INVALID_ARGUMENT, "ops[%d] is not an op", i);
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(reduce_problem_op_name(problem, earlier), name) == 0)
                return warp_fail(WARP_INVALID_ARGUMENT, "op %s is given twice", name);
        if (op_traits_at(problem, i)->selects && (problem->k < 1 || problem->k > REDUCE_MAX_K))
            return warp_fail(WARP_INVALID_ARGUMENT, "%s needs k from 1 to %d, and k is %" PRId64,
                             name, REDUCE_MAX_K, problem->k);
    }
    if (problem->ddof < 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "ddof is negative");
    return WARP_OK;
}

static warp_status check_dtypes(const reduce_problem *problem) {
    if (!warp_dtype_name(problem->dtype))
        return warp_fail(WARP_INVALID_ARGUMENT, "dtype is not a type");
    if (problem->acc_dtype != WARP_DTYPE_DEFAULT && !warp_dtype_name(problem->acc_dtype))
        return warp_fail(WARP_INVALID_ARGUMENT, "acc_dtype is not a type");
    if (problem->out_dtype != WARP_DTYPE_DEFAULT && !warp_dtype_name(problem->out_dtype))
        return warp_fail(WARP_INVALID_ARGUMENT, "out_dtype is not a type");
    return WARP_OK;
}

static warp_status check_shape(const reduce_problem *problem) {
    if (problem->rank < 0 || problem->rank > REDUCE_MAX_RANK)
        return warp_fail(WARP_INVALID_ARGUMENT, "rank is %d; it must be from 0 to %d",
                         problem->rank, REDUCE_MAX_RANK);
    if (problem->axes != REDUCE_ALL_AXES && problem->axes >> problem->rank)
        return warp_fail(WARP_INVALID_ARGUMENT, "axes names an axis that a shape of rank %d lacks",
                         problem->rank);
    int64_t elements = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t length = problem->shape[axis];
        if (length < 0)
            return warp_fail(WARP_INVALID_ARGUMENT, "axis %d has the negative length %" PRId64,
                             axis, length);
        if (length > MAX_ELEMENTS / elements)
            return warp_fail(WARP_INVALID_ARGUMENT, "the shape overflows: it passes 2^59 elements");
        elements *= length ? length : 1;
    }
    return WARP_OK;
}

static warp_status check_segments(const reduce_problem *problem) {
    if (!problem->segmented)
        return WARP_OK;
    if (problem->rank != 1 || !problem_reduces(problem, 0))
        return warp_fail(WARP_INVALID_ARGUMENT, "segments need an input of one axis, reduced");
    if (problem->segment_count < 0 || problem->segment_count > MAX_SEGMENTS)
        return warp_fail(WARP_INVALID_ARGUMENT, "segment_count must be from 0 to 2^40");
    return WARP_OK;
}

void problem_strides(const reduce_problem *problem, int64_t strides[REDUCE_MAX_RANK]) {
    int64_t dense = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        strides[axis] = problem->strided ? problem->strides[axis] : dense;
        dense *= problem->shape[axis];
    }
}

static warp_status measure_extent(const reduce_problem *problem, reduce_problem_info *info) {
    if (info->output_count == 0 || info->reduced_count == 0) {
        info->highest_offset = -1;
        return WARP_OK;
    }
    int64_t strides[REDUCE_MAX_RANK];
    problem_strides(problem, strides);
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t reach;
        int64_t *end = strides[axis] < 0 ? &info->lowest_offset : &info->highest_offset;
        if (__builtin_mul_overflow(problem->shape[axis] - 1, strides[axis], &reach) ||
            __builtin_add_overflow(*end, reach, end) || *end > MAX_ELEMENTS || *end < -MAX_ELEMENTS)
            return warp_fail(WARP_INVALID_ARGUMENT,
                             "the strides overflow: axis %d reaches past 2^59 elements", axis);
    }
    return WARP_OK;
}

static warp_status describe_op(const reduce_problem *problem, int index,
                               reduce_problem_info *info) {
    const op_traits *op = op_traits_at(problem, index);
    const char *name = reduce_problem_op_name(problem, index);
    int64_t row_results = op->selects ? problem->k : 1;
    bool picks_elements = op->family == FAMILY_EXTREMUM || op->family == FAMILY_INDEX;
    if (picks_elements && info->output_count > 0 && info->reduced_count == 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s of no elements has no answer", name);
    if (picks_elements && info->output_count > 0 && info->reduced_count < row_results)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "k is %" PRId64 ", but %s has only %" PRId64 " elements to choose from",
                         problem->k, name, info->reduced_count);
    info->result_counts[index] = info->output_count * row_results;
    info->result_dtypes[index] = op_result_dtype(op->family, problem);
    info->acc_dtypes[index] = op_accumulator(op->family, problem);
    return WARP_OK;
}

warp_status reduce_problem_describe(const reduce_problem *problem, reduce_problem_info *info) {
    if (!problem || !info)
        return warp_fail(WARP_INVALID_ARGUMENT, "problem and info must not be NULL");
    WARP_TRY(check_ops(problem));
    WARP_TRY(check_dtypes(problem));
    WARP_TRY(check_shape(problem));
    WARP_TRY(check_segments(problem));

    *info = (reduce_problem_info){.output_count = 1, .reduced_count = 1};
    for (int axis = 0; axis < problem->rank; axis++)
        *(problem_reduces(problem, axis) ? &info->reduced_count : &info->output_count) *=
            problem->shape[axis];
    if (problem->segmented)
        info->output_count = problem->segment_count;
    for (int i = 0; i < problem->op_count; i++)
        WARP_TRY(describe_op(problem, i, info));
    return measure_extent(problem, info);
}
