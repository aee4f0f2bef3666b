#include "run/worker/primitive_trial.h"

#include "primitives/primitives.h"
#include "run/clock.h"
#include "support/median.h"

#include <math.h>
#include <stdlib.h>
#include <warp_emulator.h>

enum { MEASURE_COUNT = PRIMITIVE_THROUGHPUT + 1 };

static warp_status launch(void *context, const void *input, void *const *outputs,
                          warp_stream stream) {
    (void)input, (void)outputs;
    const primitive_launch *chain = context;
    return chain->run(chain->context, stream);
}

/* From the times of launches to those of single calls. */
static warp_status divide_samples(series *timed, double floor_ns, uint64_t operations) {
    if (timed->status != WARP_OK) {
        warp_fail(timed->status, "%s", timed->failure);
        free(timed->failure);
        return timed->status;
    }
    for (size_t i = 0; i < timed->sample_count; i++)
        timed->samples_ns[i] = fmax(timed->samples_ns[i] - floor_ns, 0) / (double)operations;
    return WARP_OK;
}

static warp_status time_primitive(testbed *bed, task *job) {
    series timed[MEASURE_COUNT];
    double floor_ns;
    WARP_TRY(testbed_launch_floor(bed, &floor_ns));
    for (primitive_measure measure = 0; measure < (primitive_measure)MEASURE_COUNT; measure++) {
        primitive_launch chain;
        WARP_TRY(primitive_bench_launch(job->callee.context, measure, &chain));
        timed[measure] = (series){.callee = {.execute = launch, .context = &chain},
                                  .on_turn = task_begin_turn,
                                  .context = job};
        testbed_time(bed, &(workload){.cold_cache = false}, &timed[measure], 1);
        WARP_TRY(divide_samples(&timed[measure], floor_ns, chain.operations));
    }
    const series *many = &timed[PRIMITIVE_THROUGHPUT];
    double call_ns = median_with_interval(many->samples_ns, many->sample_count).median;
    row_add_time(job->row, &timed[PRIMITIVE_LATENCY]);
    if (call_ns > 0)
        cJSON_AddNumberToObject(job->row, "ops_per_s", NS_PER_S / call_ns);
    return WARP_OK;
}

static warp_status examine(testbed *bed, task *job, verdict *checked) {
    warp_device *device = testbed_device(bed);
    bool emulated = warp_device_supports(device, WARP_FEATURE_COUNTERS);
    if (emulated)
        WARP_TRY(warp_emulator_take_counters(device, &(warp_counters){0}));
    WARP_TRY(primitive_bench_check(job->callee.context, testbed_stream(bed), checked));
    row_add_verdict(job->row, checked);
    if (emulated)
        return row_add_counters(job->row, device);
    return checked->passed && testbed_is_timed(bed) ? time_primitive(bed, job) : WARP_OK;
}

warp_status primitive_trial_run(testbed *bed, task *job) {
    verdict checked = {0};
    warp_status status = examine(bed, job, &checked);
    if (status != WARP_OK)
        return testbed_conclude_failure(bed, job->bench, job->row, status, warp_error_message());
    row_conclude(job->row, job->bench, checked.passed ? ROW_PASS : ROW_FAIL, checked.reason);
    return WARP_OK;
}
