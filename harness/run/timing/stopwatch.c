#include "run/timing/stopwatch.h"

#include "run/clock.h"

#include <math.h>

/* At 2 GHz the first hold lasts 0.13 ms and the longest 17 ms. */
enum { FIRST_HOLD_CYCLES = 1 << 18, MAX_HOLD_CYCLES = 1 << 25, MAX_BATCH_CALLS = 1 << 16 };
static const double min_batch_ns = 20e3;
static const double brief_call_ns = 1e6;
/* From a launch call's return until the GPU is sure to know of it. */
static const double delivery_ns = 20e3;
static const double throttled_share = 0.75;
static const double max_throttled_ns = 2e9;

warp_status stopwatch_open(warp_device *device, warp_stream stream, stopwatch *watch) {
    *watch = (stopwatch){.stream = stream};
    WARP_TRY(instruments_open(device, &watch->tools));
    if (!watch->tools.hold)
        return WARP_OK;
    WARP_TRY(warp_event_create(device, &watch->held));
    WARP_TRY(warp_event_create(device, &watch->start));
    return warp_event_create(device, &watch->stop);
}

void stopwatch_close(stopwatch *watch) {
    warp_event_destroy(watch->held);
    warp_event_destroy(watch->start);
    warp_event_destroy(watch->stop);
    instruments_close(&watch->tools);
}

static warp_status call(const stopwatch *watch, const workload *load, const subject *callee) {
    return callee->execute(callee->context, load->input, load->outputs, watch->stream);
}

static warp_status set_cache(stopwatch *watch, const workload *load, const subject *callee,
                             const pace *learnt) {
    if (load->cold_cache)
        return instruments_evict(&watch->tools, load->ranges, load->range_count, watch->stream);
    return learnt->brief ? call(watch, load, callee) : WARP_OK;
}

/* ---- cpu ---- */

static warp_status time_batch(const stopwatch *watch, const workload *load, const subject *callee,
                              uint32_t calls, double *batch_ns) {
    double began_ns = clock_now_ns();
    for (uint32_t i = 0; i < calls; i++)
        WARP_TRY(call(watch, load, callee));
    *batch_ns = clock_now_ns() - began_ns;
    return WARP_OK;
}

/* Two long batches in a row, since one may only have been interrupted. */
static warp_status choose_batch(const stopwatch *watch, const workload *load, const subject *callee,
                                pace *learnt) {
    for (int long_batches = 0; long_batches < 2 && learnt->batch_calls < MAX_BATCH_CALLS;) {
        double batch_ns;
        WARP_TRY(time_batch(watch, load, callee, learnt->batch_calls, &batch_ns));
        learnt->brief = batch_ns < brief_call_ns * learnt->batch_calls;
        long_batches = batch_ns < min_batch_ns ? 0 : long_batches + 1;
        if (long_batches == 0)
            learnt->batch_calls *= 2;
    }
    return WARP_OK;
}

static warp_status sample_on_host(stopwatch *watch, const workload *load, const subject *callee,
                                  const pace *learnt, double *call_ns) {
    WARP_TRY(set_cache(watch, load, callee, learnt));
    WARP_TRY(time_batch(watch, load, callee, learnt->batch_calls, call_ns));
    *call_ns /= learnt->batch_calls;
    return WARP_OK;
}

/* ---- GPU ----
 *
 * The stream gets:   evict or warm up | held | hold kernel | start | the call | stop
 *
 * While the hold kernel spins, the host queues the rest, so its delays stay out of start..stop. The
 * kernel waits for nothing but its own count of cycles and cannot deadlock; the host proves
 * afterwards that it was in time. The time that those cycles took also gives the GPU's clock. */

typedef struct reading {
    double hold_queued_ns, stop_queued_ns; /* by the host's clock, from before `held` */
    double hold_ns, call_ns;               /* by events */
} reading;

static warp_status take_reading(stopwatch *watch, const workload *load, const subject *callee,
                                const pace *learnt, reading *taken) {
    WARP_TRY(set_cache(watch, load, callee, learnt));
    double began_ns = clock_now_ns();
    WARP_TRY(warp_event_record(watch->held, watch->stream));
    WARP_TRY(instruments_hold(&watch->tools, learnt->hold_cycles, watch->stream));
    taken->hold_queued_ns = clock_now_ns() - began_ns;
    WARP_TRY(warp_event_record(watch->start, watch->stream));
    WARP_TRY(call(watch, load, callee));
    WARP_TRY(warp_event_record(watch->stop, watch->stream));
    taken->stop_queued_ns = clock_now_ns() - began_ns;
    WARP_TRY(warp_event_elapsed_ns(watch->start, watch->stop, &taken->call_ns));
    return warp_event_elapsed_ns(watch->held, watch->start, &taken->hold_ns);
}

/* `held` cannot have happened before the host began, so neither can `start` before hold_ns later.
 */
static bool host_was_late(const reading *taken) {
    return taken->stop_queued_ns + delivery_ns > taken->hold_ns;
}

static void hold_longer(pace *learnt) {
    learnt->blocking = learnt->hold_cycles >= MAX_HOLD_CYCLES;
    learnt->hold_cycles = learnt->blocking ? FIRST_HOLD_CYCLES : 2 * learnt->hold_cycles;
}

/* The clock during the hold, as a share of the best so far; that, not the default clock, so that a
 * card locked to a lower one can be timed. hold_ns may include a wait for the host to launch the
 * kernel, and each of the two rates errs towards "not throttled". */
static double clock_share(stopwatch *watch, const reading *taken, uint32_t cycles) {
    uint32_t default_khz = warp_device_describe(watch->tools.device)->clock_khz;
    double at_least = fmin(cycles / taken->hold_ns, default_khz ? default_khz * 1e-6 : INFINITY);
    double at_most = cycles / (taken->hold_ns - taken->hold_queued_ns);
    watch->best_cycles_per_ns = fmax(watch->best_cycles_per_ns, at_least);
    return at_most / watch->best_cycles_per_ns;
}

static warp_status sample_on_gpu(stopwatch *watch, const workload *load, const subject *callee,
                                 pace *learnt, double *call_ns) {
    for (double throttled_ns = 0;; learnt->dropped_samples++) {
        reading taken;
        double began_ns = clock_now_ns();
        WARP_TRY(take_reading(watch, load, callee, learnt, &taken));
        *call_ns = taken.call_ns;
        if (learnt->blocking)
            return WARP_OK;
        if (host_was_late(&taken)) {
            hold_longer(learnt);
            continue;
        }
        double share = clock_share(watch, &taken, learnt->hold_cycles);
        if (share >= throttled_share)
            return WARP_OK;
        throttled_ns += clock_now_ns() - began_ns;
        if (throttled_ns > max_throttled_ns && learnt->dropped_samples > 2)
            return warp_fail(WARP_SYSTEM_ERROR,
                             "the GPU stays throttled, or busy with other work: it runs at %.0f%% "
                             "of its best clock in this run",
                             100 * share);
        /* One spinning thread lets a hot card cool down, and an idle one speed up. */
        WARP_TRY(instruments_hold(&watch->tools, MAX_HOLD_CYCLES, watch->stream));
    }
}

warp_status stopwatch_warm_up(stopwatch *watch, const workload *load, const subject *callee,
                              pace *learnt) {
    *learnt = (pace){.brief = true, .batch_calls = 1, .hold_cycles = FIRST_HOLD_CYCLES};
    if (!watch->tools.hold)
        return load->cold_cache ? call(watch, load, callee)
                                : choose_batch(watch, load, callee, learnt);
    reading taken;
    WARP_TRY(take_reading(watch, load, callee, learnt, &taken));
    learnt->brief = taken.call_ns < brief_call_ns;
    return WARP_OK;
}

warp_status stopwatch_sample(stopwatch *watch, const workload *load, const subject *callee,
                             pace *learnt, double *call_ns) {
    return watch->tools.hold ? sample_on_gpu(watch, load, callee, learnt, call_ns)
                             : sample_on_host(watch, load, callee, learnt, call_ns);
}
