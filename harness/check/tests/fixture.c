#include "fixture.h"

void check_subjects(warp_device *device, const bench_case *bench, const subject *subjects,
                    size_t count, verdict *verdicts) {
    workbench *work;
    warp_status *statuses = allocate(count, sizeof *statuses);
    assert_ok(workbench_create(device, NULL, bench, &work));
    assert_ok(check_before_timing(work, subjects, count, verdicts, statuses));
    assert_ok(check_after_timing(work, subjects, count, verdicts, statuses));
    workbench_destroy(work);
    free(statuses);
}

verdict check_subject(warp_device *device, const bench_case *bench, subject tested) {
    verdict outcome;
    check_subjects(device, bench, &tested, 1, &outcome);
    return outcome;
}

int open_cpu(void **state) {
    return warp_device_open(WARP_CPU, 0, (warp_device **)state);
}

int close_device(void **state) {
    warp_device_close(*state);
    return 0;
}
