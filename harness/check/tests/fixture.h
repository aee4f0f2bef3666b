/* What the check's tests share. */
#ifndef CHECK_TESTS_FIXTURE_H
#define CHECK_TESTS_FIXTURE_H

#include "check/check.h"
#include "data/tests/cases.h"

/* Both checks, as in a default run. A subject that cannot execute gets a failing verdict. */
void check_subjects(warp_device *device, const bench_case *bench, const subject *subjects,
                    size_t count, verdict *verdicts);
verdict check_subject(warp_device *device, const bench_case *bench, subject tested);
/* First stores, for the subject to find, where the offsets of any segments are. */
verdict check_with_offsets(warp_device *device, const bench_case *bench, subject tested,
                           const int64_t **offsets);

/* One of our plans, with the promises that it makes. */
verdict check_plan(warp_device *device, const bench_case *bench, reduce_plan *plan);

/* A group's set-up and tear-down, whose state is the cpu device. */
int open_cpu(void **state);
int close_device(void **state);

#endif
