/* An op of the user's is its own reference, so a wrong merge or identity could agree with itself.
 * On rows so short that the reference merges nothing, a variant of the op that merges all the time
 * takes the whole check. */
#include "check/replay.h"
#include "check/workbench.h"

#include "support/memory.h"

#include <stdlib.h>

enum { ROWS = 67, COLUMNS = 13, VALUES = 101 };

/* Whole numbers from 1 to 9 are in the domain of most ops. */
typedef struct short_rows {
    number values[VALUES];
    data_spec data;
    bench_case bench;
} short_rows;

static warp_status describe_short_rows(const bench_case *bench, int op_index, short_rows *rows) {
    for (int i = 0; i < VALUES; i++)
        rows->values[i] = 1 + i * i * i % VALUES % 9;
    rows->data = (data_spec){.kind = DATA_VALUES, .values = {rows->values, VALUES}};
    rows->bench = (bench_case){.problem = problem_of_one_op(&bench->problem, op_index),
                               .storage_count = (int64_t)ROWS * COLUMNS,
                               .data = &rows->data};
    reduce_problem *problem = &rows->bench.problem;
    problem->segmented = false;
    problem->rank = 2;
    problem->axes = REDUCE_AXIS(1);
    problem->shape[0] = ROWS;
    problem->shape[1] = problem->strides[0] = COLUMNS;
    problem->strides[1] = 1;
    return reduce_problem_describe(problem, &rows->bench.info);
}

static warp_status plan_regrouped(const workbench *work, bool with_identity, reduce_plan **plan) {
    reduce_problem problem = work->bench->problem;
    reduce_custom_op regrouped = *problem.custom_ops[0];
    char *source = text_format("%s\n#define OP(part) %s_##part\n#define WITH_IDENTITY %d\n%s",
                               regrouped.source, regrouped.name, with_identity,
                               check_kernel_file("regrouped.h").text);
    regrouped.name = "regrouped";
    regrouped.source = source;
    problem.custom_ops[0] = &regrouped;
    reduce_options options = {"scalar", &(reduce_constant){"unroll", with_identity ? 1 : 4},
                              .constant_count = 1};
    warp_status status = reduce_plan_create(work->device, &problem, &options, plan);
    free(source);
    return status;
}

static warp_status check_regrouped(workbench *work, bool with_identity, verdict *outcome) {
    reduce_plan *plan;
    WARP_TRY(plan_regrouped(work, with_identity, &plan));
    warp_status own_status;
    warp_status status = check_before_timing(
        work, &(subject){subject_execute_plan, .context = plan}, 1, outcome, &own_status);
    reduce_plan_destroy(plan);
    return status;
}

static warp_status examine(workbench *short_work, workbench *work, int op_index) {
    verdict merged, with_identity;
    WARP_TRY(check_regrouped(short_work, false, &merged));
    if (custom_oracle_gave_whole_numbers(short_work->customs[0]))
        custom_oracle_expect_whole_numbers(work->customs[op_index]);
    if (merged.passed)
        return WARP_OK;
    WARP_TRY(check_regrouped(short_work, true, &with_identity));
    const reduce_custom_op *op = work->bench->problem.custom_ops[op_index];
    const char *file = op->path ? op->path : op->name;
    work->broken_law =
        with_identity.passed
            ? text_format(
                  "%1$s: %2$s_merge is wrong, or %2$s_absorb is for a tile of several elements: "
                  "merging the parts of a row, in either order, must equal absorbing its "
                  "elements one by one. In rows of %3$d, %4$s",
                  file, op->name, COLUMNS, merged.reason)
            : text_format("%1$s: %2$s_identity or %2$s_merge is wrong: merging the identity into a "
                          "state must not change it. In rows of %3$d, %4$s",
                          file, op->name, COLUMNS, with_identity.reason);
    return WARP_OK;
}

warp_status laws_check(workbench *work, int op_index) {
    short_rows rows;
    warp_device *cpu;
    WARP_TRY(describe_short_rows(work->bench, op_index, &rows));
    WARP_TRY(warp_device_open(WARP_CPU, 0, &cpu));
    workbench *short_work = NULL;
    warp_status status = workbench_create(cpu, NULL, &rows.bench, &short_work);
    if (status == WARP_OK) {
        short_work->tests_laws = true;
        status = examine(short_work, work, op_index);
    }
    workbench_destroy(short_work);
    warp_device_close(cpu);
    return status;
}
