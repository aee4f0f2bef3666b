/* Fills in one row of a result document. */
#ifndef HARNESS_ROW_H
#define HARNESS_ROW_H

#include "check/check.h"
#include "results/rows.h"
#include "run/timing/sampler.h"

/* The fields that say what the row is about. It has no status yet. */
cJSON *row_create(const bench_case *bench, const char *backend, const char *device,
                  const char *strategy);
/* Once for each row. A pass has no reason; a failure or error gets a config that reproduces it. */
void row_conclude(cJSON *row, const bench_case *bench, row_status status, const char *reason);

/* Hashes, errors and non-finite values. */
void row_add_verdict(cJSON *row, const verdict *checked);
/* time_ns and dropped_samples; gives the median. Adds nothing if the clock could not tell that from
 * zero. */
double row_add_time(cJSON *row, const series *timed);
/* Keeps the worst over all the launches added. */
warp_status row_add_resources(cJSON *row, const warp_device *device, const warp_kernel *kernel,
                              warp_launch_shape shape);
/* Takes the emulator's counters, which sets them to zero. */
warp_status row_add_counters(cJSON *row, warp_device *device);

#endif
