/* Picks the library's fastest call for a problem by timing each on the device, cache cold. */
#include "peers/module/module.h"
#include "support/median.h"

#include <math.h>

enum { MOST_CALLS = 8, SAMPLES = 7 };
/* A call this much slower than the best gets no more samples. */
static const double HOPELESS_RATIO = 3;

typedef struct race {
    warp_stream stream;
    warp_event *start, *stop;
    void *storage, *flush, *outputs[REDUCE_MAX_OPS];
    size_t flush_bytes;
} race;

static warp_status race_open(const peer_plan *plan, race *track) {
    warp_device *device = plan->device;
    size_t bytes = (size_t)(plan->info.highest_offset - plan->info.lowest_offset + 1) *
                   warp_dtype_bytes(plan->problem.dtype);
    WARP_TRY(warp_alloc(device, bytes, &track->storage));
    WARP_TRY(warp_fill(device, track->storage, 0, bytes));
    for (int i = 0; i < plan->problem.op_count; i++)
        WARP_TRY(warp_alloc(
            device, (size_t)plan->layout.rows * warp_dtype_bytes(plan->info.result_dtypes[i]),
            &track->outputs[i]));
    track->flush_bytes = 2 * warp_device_describe(device)->cache_bytes + 1;
    WARP_TRY(warp_alloc(device, track->flush_bytes, &track->flush));
    WARP_TRY(warp_event_create(device, &track->start));
    WARP_TRY(warp_event_create(device, &track->stop));
    return warp_stream_create(device, &track->stream);
}

static void race_close(const peer_plan *plan, race *track) {
    warp_stream_destroy(plan->device, track->stream);
    warp_event_destroy(track->start);
    warp_event_destroy(track->stop);
    warp_free(plan->device, track->storage);
    warp_free(plan->device, track->flush);
    for (int i = 0; i < plan->problem.op_count; i++)
        warp_free(plan->device, track->outputs[i]);
}

static warp_status time_once(peer_plan *plan, const race *track, double *elapsed_ns) {
    size_t lead_bytes = (size_t)-plan->info.lowest_offset * warp_dtype_bytes(plan->problem.dtype);
    WARP_TRY(warp_fill(plan->device, track->flush, 0, track->flush_bytes));
    plan->instance->hold_stream(track->stream);
    WARP_TRY(warp_event_record(track->start, track->stream));
    WARP_TRY(
        plan_execute(plan, (char *)track->storage + lead_bytes, track->outputs, track->stream));
    WARP_TRY(warp_event_record(track->stop, track->stream));
    return warp_event_elapsed_ns(track->start, track->stop, elapsed_ns);
}

static warp_status time_call(peer_plan *plan, const race *track, double best_ns,
                             double *median_ns) {
    double samples[SAMPLES];
    WARP_TRY(time_once(plan, track, samples)); /* loads the kernels */
    size_t count = 0;
    do
        WARP_TRY(time_once(plan, track, &samples[count++]));
    while (count < SAMPLES && (count < 2 || samples[count - 1] < HOPELESS_RATIO * best_ns));
    *median_ns = median_with_interval(samples, count).median;
    return WARP_OK;
}

static warp_status keep_fastest(peer_plan *plan, race *track, const peer_call *const *calls,
                                size_t count) {
    WARP_TRY(race_open(plan, track));
    const peer_call *fastest = calls[0];
    double best_ns = INFINITY;
    /* Backwards, since the most general call comes first and can be very slow. */
    for (size_t i = count; i-- > 0;) {
        double median_ns;
        plan->call = calls[i];
        WARP_TRY(time_call(plan, track, best_ns, &median_ns));
        if (median_ns < best_ns) {
            best_ns = median_ns;
            fastest = calls[i];
        }
    }
    plan->call = fastest;
    return WARP_OK;
}

warp_status choose_call(peer_plan *plan) {
    const peer_instance *instance = plan->instance;
    const char *failure = instance->select_device(warp_device_describe(plan->device)->index);
    if (failure)
        return warp_fail(WARP_SYSTEM_ERROR, "%s: %s", instance->library, failure);
    const peer_call *calls[MOST_CALLS];
    size_t count = 0;
    race track = {0};
    for (size_t i = 0; i < instance->call_count && i < MOST_CALLS; i++) {
        peer_request sizing = {.layout = &plan->layout, .outputs = track.outputs};
        failure = instance->calls[i].run(&sizing);
        if (!failure)
            calls[count++] = &instance->calls[i];
        if (!failure && sizing.scratch_bytes > plan->scratch_bytes)
            plan->scratch_bytes = sizing.scratch_bytes;
    }
    if (count == 0)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s: %s", instance->library, failure);
    WARP_TRY(warp_alloc(plan->device, plan->scratch_bytes + 1, &plan->scratch));
    plan->call = calls[0];
    if (count == 1)
        return WARP_OK;
    warp_status status = keep_fastest(plan, &track, calls, count);
    race_close(plan, &track);
    return status;
}
