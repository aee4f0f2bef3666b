#include "check/replay.h"

#include "support/memory.h"

#include <stdlib.h>

enum { LEAST_SLICE_ELEMENTS = 1 << 20 };

/* Neighbouring rows, which one thread runs. */
struct replay_slice {
    reduce_plan *plan;
    int64_t first_element, first_row;
};

reduce_problem problem_of_one_op(const reduce_problem *problem, int op_index) {
    reduce_problem alone = *problem;
    alone.ops[0] = problem->ops[op_index];
    alone.custom_ops[0] = problem->custom_ops[op_index];
    alone.op_count = 1;
    alone.reproducible = false;
    return alone;
}

/* The outermost kept axis that can be cut, or -1. */
static int axis_to_slice(const reduce_problem *problem) {
    for (int axis = 0; axis < problem->rank; axis++)
        if (!(problem->axes & REDUCE_AXIS(axis)) && problem->shape[axis] > 1)
            return axis;
    return -1;
}

static warp_status plan_slices(warp_device *cpu, reduce_problem problem, replay *run) {
    const reduce_problem_info *info = &run->bench->info;
    int axis = axis_to_slice(&problem);
    int64_t length = axis < 0 ? 1 : problem.shape[axis];
    int64_t worthwhile =
        info->output_count * (axis < 0 ? 0 : info->reduced_count) / LEAST_SLICE_ELEMENTS;
    int64_t count =
        greater(1, lesser(lesser(worthwhile, length), warp_device_describe(cpu)->processors));
    run->slices = allocate((size_t)count, sizeof *run->slices);
    run->slice_count = count;
    /* scalar takes no segments. */
    reduce_options options = {.strategy = problem.segmented ? "auto" : "scalar"};
    for (int64_t i = 0; i < count; i++) {
        replay_slice *slice = &run->slices[i];
        if (count > 1) {
            int64_t first = length * i / count;
            problem.strided = true;
            problem.shape[axis] = length * (i + 1) / count - first;
            slice->first_element = first * problem.strides[axis];
            slice->first_row = first * (info->output_count / length);
        }
        WARP_TRY(reduce_plan_create(cpu, &problem, &options, &slice->plan));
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
    WARP_TRY(plan_slices(cpu, problem, result));
    result->result = format_of(info.result_dtypes[0]);
    result->results = allocate((size_t)info.output_count + 1, (size_t)result->result->bytes);
    return WARP_OK;
}

void replay_destroy(replay *run) {
    for (int64_t i = 0; i < run->slice_count; i++)
        reduce_plan_destroy(run->slices[i].plan);
    free(run->slices);
    free(run->results);
    *run = (replay){0};
}

static warp_status run_slice(const replay *run, const replay_slice *slice, const char *storage) {
    const bench_case *bench = run->bench;
    const char *input =
        storage + (bench->offset + slice->first_element) * format_of(bench->problem.dtype)->bytes;
    void *results = (char *)run->results + slice->first_row * run->result->bytes;
    if (bench->segments)
        return reduce_execute_segments(slice->plan, input, bench->segments->offsets, &results,
                                       NULL);
    return reduce_execute(slice->plan, input, &results, NULL);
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
