/* A device on which subjects, whoever wrote them, are checked and timed alike. */
#ifndef HARNESS_TESTBED_H
#define HARNESS_TESTBED_H

#include "run/row.h"

typedef struct testbed_options {
    bool check_only; /* emulators and compile targets are never timed either way */
    bool no_ceiling; /* skips the probes */
    sampling_limits limits;
} testbed_options;

typedef struct testbed testbed;

/* Probes the device, which must outlive the testbed. Use a testbed from one thread. */
warp_status testbed_open(warp_device *device, testbed_options options, testbed **bed);
void testbed_close(testbed *bed); /* accepts NULL */
/* Its entry for document_add_device. */
cJSON *testbed_describe(const testbed *bed);

warp_device *testbed_device(const testbed *bed);
const char *testbed_device_name(const testbed *bed); /* for row_create */
warp_stream testbed_stream(const testbed *bed);
bool testbed_is_timed(const testbed *bed);
/* Measures it, unless that has been done. */
warp_status testbed_launch_floor(testbed *bed, double *floor_ns);
/* sample_in_turns, from the processors near the device. */
void testbed_time(testbed *bed, const workload *load, series *all, size_t count);

/* Fails if the device is lost: a fault has left it unusable to this process. */
warp_status testbed_health(const testbed *bed);
/* Concludes a row as the skip, failure or error that `status` amounts to. Fails if the device is
 * lost. */
warp_status testbed_conclude_failure(testbed *bed, const bench_case *bench, cJSON *row,
                                     warp_status status, const char *message);

#endif
