#include "check/replay.h"

#include "support/memory.h"

#include <stdlib.h>

enum { LEAST_SLICE_ELEMENTS = 1 << 20 };

/* Neighbouring rows, which one thread runs. */
struct replay_slice {
    reduce_plan *plan;
    int64_t first_element, first_row;
    /* With segments. */
    reduce_plan *empty_plan;
    int64_t end_row;
};

reduce_problem problem_of_one_op(const reduce_problem *problem, int op_index) {
    reduce_problem alone = *problem;
    alone.ops[0] = problem->ops[op_index];
    alone.custom_ops[0] = problem->custom_ops[op_index];
    alone.op_count = 1;
    alone.reproducible = false;
    return alone;
}

static const reduce_options IN_ORDER = {.strategy = "scalar"};

/* `pieces` is the most that there can be. */
static void allocate_slices(warp_device *cpu, int64_t elements, int64_t pieces, replay *run) {
    int64_t threads =
        lesser(elements / LEAST_SLICE_ELEMENTS, warp_device_describe(cpu)->processors);
    run->slice_count = greater(1, lesser(threads, pieces));
    run->slices = allocate((size_t)run->slice_count, sizeof *run->slices);
}

/* The outermost kept axis that can be cut, or -1. */
static int axis_to_slice(const reduce_problem *problem) {
    for (int axis = 0; axis < problem->rank; axis++)
        if (!(problem->axes & REDUCE_AXIS(axis)) && problem->shape[axis] > 1)
            return axis;
    return -1;
}

static warp_status plan_even_rows(warp_device *cpu, reduce_problem problem, replay *run) {
    const reduce_problem_info *info = &run->bench->info;
    int axis = axis_to_slice(&problem);
    int64_t length = axis < 0 ? 1 : problem.shape[axis];
    allocate_slices(cpu, info->output_count * info->reduced_count, length, run);
    for (int64_t i = 0, count = run->slice_count; i < count; i++) {
        replay_slice *slice = &run->slices[i];
        if (count > 1) {
            int64_t first = length * i / count;
            problem.strided = true;
            problem.shape[axis] = length * (i + 1) / count - first;
            slice->first_element = first * problem.strides[axis];
            slice->first_row = first * (info->output_count / length);
        }
        WARP_TRY(reduce_plan_create(cpu, &problem, &IN_ORDER, &slice->plan));
    }
    return WARP_OK;
}

/* Each segment is run as a plain row, so that the reference shares no ragged kernel's faults. */
static warp_status plan_segments(warp_device *cpu, reduce_problem problem, replay *run) {
    const int64_t rows = problem.segment_count;
    allocate_slices(cpu, problem.shape[0], rows, run);
    problem.segmented = false;
    problem.segment_count = 0;
    reduce_problem empty = problem;
    empty.shape[0] = 0;
    problem.shape[0] = greater(problem.shape[0], 1);
    bool may_be_empty = reduce_problem_describe(&empty, &(reduce_problem_info){0}) == WARP_OK;
    reduce_options any_length = IN_ORDER;
    any_length.variable_leading = true;
    for (int64_t i = 0; i < run->slice_count; i++) {
        replay_slice *slice = &run->slices[i];
        slice->first_row = rows * i / run->slice_count;
        slice->end_row = rows * (i + 1) / run->slice_count;
        WARP_TRY(reduce_plan_create(cpu, &problem, &any_length, &slice->plan));
        if (may_be_empty)
            WARP_TRY(reduce_plan_create(cpu, &empty, &IN_ORDER, &slice->empty_plan));
    }
    return WARP_OK;
}

warp_status replay_create(warp_device *cpu, const bench_case *bench, int op_index,
                          warp_dtype acc_dtype, warp_dtype out_dtype, replay *result) {
    reduce_problem problem = problem_of_one_op(&bench->problem, op_index);
    problem.acc_dtype = acc_dtype ? acc_dtype : problem.acc_dtype;
    problem.out_dtype = out_dtype ? out_dtype : problem.out_dtype;
    reduce_problem_info info;
    replay_destroy(result);
    result->bench = bench;
    WARP_TRY(reduce_problem_describe(&problem, &info));
    WARP_TRY((problem.segmented ? plan_segments : plan_even_rows)(cpu, problem, result));
    result->result = format_of(info.result_dtypes[0]);
    result->results = allocate((size_t)info.output_count + 1, (size_t)result->result->bytes);
    return WARP_OK;
}

void replay_destroy(replay *run) {
    for (int64_t i = 0; i < run->slice_count; i++) {
        reduce_plan_destroy(run->slices[i].plan);
        reduce_plan_destroy(run->slices[i].empty_plan);
    }
    free(run->slices);
    free(run->results);
    *run = (replay){0};
}

static warp_status run_slice(const replay *run, const replay_slice *slice, const char *storage) {
    const bench_case *bench = run->bench;
    const int64_t element_bytes = format_of(bench->problem.dtype)->bytes;
    const char *input = storage + (bench->offset + slice->first_element) * element_bytes;
    void *results = (char *)run->results + slice->first_row * run->result->bytes;
    if (!bench->segments)
        return reduce_execute(slice->plan, input, &results, NULL);
    const int64_t *offsets = bench->segments->offsets;
    for (int64_t row = slice->first_row; row < slice->end_row; row++) {
        int64_t length = offsets[row + 1] - offsets[row];
        if (length == 0)
            WARP_TRY(reduce_execute(slice->empty_plan, NULL, &results, NULL));
        else
            WARP_TRY(reduce_execute_leading(
                slice->plan, length,
                input + offsets[row] * bench->problem.strides[0] * element_bytes, &results, NULL));
        results = (char *)results + run->result->bytes;
    }
    return WARP_OK;
}

warp_status replay_run(const replay *run, const void *storage) {
    if (run->slice_count == 1)
        return run_slice(run, run->slices, storage);
    bool failed = false;
#pragma omp parallel for reduction(| : failed)
    for (int64_t i = 0; i < run->slice_count; i++)
        failed |= run_slice(run, &run->slices[i], storage) != WARP_OK;
    return failed ? warp_fail(WARP_INVALID_ARGUMENT, "an op's reference could not run") : WARP_OK;
}
