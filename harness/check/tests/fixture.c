#include "fixture.h"

static void check_on_workbench(warp_device *device, const bench_case *bench,
                               const subject *subjects, size_t count, verdict *verdicts,
                               const int64_t **offsets) {
    workbench *work;
    warp_status *statuses = allocate(count, sizeof *statuses);
    assert_ok(workbench_create(device, NULL, bench, &work));
    *offsets = workbench_offsets(work);
    assert_ok(check_before_timing(work, subjects, count, verdicts, statuses));
    assert_ok(check_after_timing(work, subjects, count, verdicts, statuses));
    workbench_destroy(work);
    free(statuses);
}

void check_subjects(warp_device *device, const bench_case *bench, const subject *subjects,
                    size_t count, verdict *verdicts) {
    check_on_workbench(device, bench, subjects, count, verdicts, &(const int64_t *){NULL});
}

verdict check_subject(warp_device *device, const bench_case *bench, subject tested) {
    return check_with_offsets(device, bench, tested, &(const int64_t *){NULL});
}

verdict check_with_offsets(warp_device *device, const bench_case *bench, subject tested,
                           const int64_t **offsets) {
    verdict outcome;
    check_on_workbench(device, bench, &tested, 1, &outcome, offsets);
    return outcome;
}

typedef struct bound_plan {
    reduce_plan *plan;
    const int64_t *offsets;
} bound_plan;

static warp_status execute_plan(void *context, const void *input, void *const *outputs,
                                warp_stream stream) {
    const bound_plan *bound = context;
    return bound->offsets
               ? reduce_execute_segments(bound->plan, input, bound->offsets, outputs, stream)
               : reduce_execute(bound->plan, input, outputs, stream);
}

verdict check_plan(warp_device *device, const bench_case *bench, reduce_plan *plan) {
    const reduce_plan_info *info = reduce_plan_describe(plan);
    bound_plan bound = {.plan = plan};
    subject tested = {execute_plan, &bound, .repeatable = info->repeatable,
                      .extra_chain = info->extra_chain};
    return check_with_offsets(device, bench, tested, &bound.offsets);
}

int open_cpu(void **state) {
    return warp_device_open(WARP_CPU, 0, (warp_device **)state);
}

int close_device(void **state) {
    warp_device_close(*state);
    return 0;
}
