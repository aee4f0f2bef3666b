#include "check/replay.h"

#include "support/memory.h"

#include <stdlib.h>

reduce_problem problem_of_one_op(const reduce_problem *problem, int op_index) {
    reduce_problem alone = *problem;
    alone.ops[0] = problem->ops[op_index];
    alone.custom_ops[0] = problem->custom_ops[op_index];
    alone.op_count = 1;
    alone.reproducible = false;
    return alone;
}

warp_status replay_create(warp_device *cpu, const bench_case *bench, int op_index,
                          warp_dtype acc_dtype, warp_dtype out_dtype, replay *result) {
    reduce_problem problem = problem_of_one_op(&bench->problem, op_index);
    problem.acc_dtype = acc_dtype ? acc_dtype : problem.acc_dtype;
    problem.out_dtype = out_dtype ? out_dtype : problem.out_dtype;
    reduce_problem_info info;
    *result = (replay){.bench = bench};
    WARP_TRY(reduce_problem_describe(&problem, &info));
    /* scalar takes no segments. */
    reduce_options options = {.strategy = problem.segmented ? "auto" : "scalar"};
    WARP_TRY(reduce_plan_create(cpu, &problem, &options, &result->plan));
    result->result = format_of(info.result_dtypes[0]);
    result->results = allocate((size_t)info.output_count + 1, (size_t)result->result->bytes);
    return WARP_OK;
}

void replay_destroy(replay *run) {
    reduce_plan_destroy(run->plan);
    free(run->results);
    *run = (replay){0};
}

warp_status replay_run(const replay *run, const void *storage) {
    const bench_case *bench = run->bench;
    const char *input =
        (const char *)storage + bench->offset * format_of(bench->problem.dtype)->bytes;
    if (bench->segments)
        return reduce_execute_segments(run->plan, input, bench->segments->offsets, &run->results,
                                       NULL);
    return reduce_execute(run->plan, input, &run->results, NULL);
}
