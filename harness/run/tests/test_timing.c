/* Timing's logic, on a simulated time line where every true time is known. */
#include "run/tests/fake_gpu.h"
#include "run/timing/probes.h"
#include "run/timing/sampler.h"
#include "support/median.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { HOT_NS = 2000, COLD_NS = 5000, CPU_CALL_NS = 30 };

static const workload hot = {.cold_cache = false}, cold = {.cold_cache = true};
static const sampling_limits usual = {.precision = 0.01, .max_ns = 1e9};

typedef struct fake_call {
    double host_delay_ns; /* before the launch */
    double jitter;        /* of the kernel's time, as a share of it */
    bool waits;           /* for the stream, before it returns */
    int fails_at;
    int throttle_from, throttle_until; /* the clock is halved between these two calls */
    int calls;
    const struct fake_call *rival;
    int longest_lead; /* over the rival, in calls */
} fake_call;

static warp_status execute(void *context, const void *input, void *const *outputs,
                           warp_stream stream) {
    (void)input, (void)outputs, (void)stream;
    fake_call *call = context;
    if (++call->calls == call->fails_at)
        return warp_fail(WARP_SYSTEM_ERROR, "planted failure");
    if (call->rival && call->calls - call->rival->calls > call->longest_lead)
        call->longest_lead = call->calls - call->rival->calls;
    double spread = 1 + call->jitter * sin(call->calls);
    bool throttled = call->throttle_from > 0 && call->calls > call->throttle_from &&
                     call->calls <= call->throttle_until;
    gpu.host_ns += call->host_delay_ns;
    fake_gpu_launch((gpu.input_is_cached ? HOT_NS : COLD_NS) * spread * (throttled ? 2 : 1));
    gpu.input_is_cached = true;
    if (call->waits)
        fake_gpu_wait();
    if (call->calls == call->throttle_from)
        gpu.cycles_per_ns /= 2;
    if (call->calls == call->throttle_until)
        gpu.cycles_per_ns *= 2;
    return WARP_OK;
}

static series time_alone(void **state, const workload *load, sampling_limits limits,
                         fake_call call) {
    series one = {.callee = {.execute = execute, .context = &call}};
    sample_in_turns(*state, load, limits, &one, 1);
    return one;
}

static void assert_every_sample(const series *timed, double expected_ns) {
    assert_int_equal(timed->status, WARP_OK);
    assert_true(timed->sample_count >= MIN_SAMPLES);
    for (size_t i = 0; i < timed->sample_count; i++)
        assert_true(fabs(timed->samples_ns[i] - expected_ns) < 0.01);
}

static void cold_and_hot_caches_are_what_they_say(void **state) {
    series timed = time_alone(state, &cold, usual, (fake_call){0});
    assert_every_sample(&timed, COLD_NS);
    assert_int_equal(timed.learnt.dropped_samples, 0);
    timed = time_alone(state, &hot, usual, (fake_call){0});
    assert_every_sample(&timed, HOT_NS);
    assert_int_equal(timed.learnt.dropped_samples, 0);
}

static void a_slow_launch_stays_out_of_the_time(void **state) {
    series timed = time_alone(state, &cold, usual, (fake_call){.host_delay_ns = 2e6});
    assert_every_sample(&timed, COLD_NS);
    assert_false(timed.learnt.blocking);
    assert_in_range(timed.learnt.dropped_samples, 1, 5);
}

/* With a hot cache the stream is idle while the host launches the hold kernel. */
static void a_slow_host_is_not_taken_for_throttling(void **state) {
    time_alone(state, &cold, usual, (fake_call){0});
    gpu.host_call_ns = 150e3;
    series timed = time_alone(state, &hot, usual, (fake_call){0});
    assert_every_sample(&timed, HOT_NS);
    assert_in_range(timed.learnt.dropped_samples, 1, 5);
}

static void a_call_that_blocks_is_timed_and_marked(void **state) {
    series timed = time_alone(state, &cold, usual, (fake_call){.waits = true});
    assert_int_equal(timed.status, WARP_OK);
    assert_true(timed.learnt.blocking);
    assert_true(timed.samples_ns[0] > COLD_NS);
}

static void throttled_samples_are_dropped_and_counted(void **state) {
    series timed =
        time_alone(state, &cold, usual, (fake_call){.throttle_from = 5, .throttle_until = 12});
    assert_every_sample(&timed, COLD_NS);
    assert_int_equal(timed.learnt.dropped_samples, 7);
}

static void lasting_throttling_is_an_error(void **state) {
    series timed = time_alone(state, &cold, usual, (fake_call){.throttle_from = 5});
    assert_int_equal(timed.status, WARP_SYSTEM_ERROR);
    assert_non_null(strstr(timed.failure, "throttled"));
    free(timed.failure);
}

static void a_card_locked_to_a_low_clock_is_timed(void **state) {
    gpu.cycles_per_ns = 0.6;
    series timed = time_alone(state, &cold, usual, (fake_call){0});
    assert_int_equal(timed.status, WARP_OK);
    assert_int_equal(timed.learnt.dropped_samples, 0);
}

static void sampling_stops_at_the_precision_or_a_cap(void **state) {
    const fake_call noisy = {.jitter = 0.2};
    assert_int_equal(time_alone(state, &cold, usual, (fake_call){0}).sample_count,
                     MIN_PRECISE_SAMPLES);

    series timed = time_alone(state, &cold, (sampling_limits){0.05, 1e9}, noisy);
    median_estimate time = median_with_interval(timed.samples_ns, timed.sample_count);
    assert_in_range(timed.sample_count, MIN_PRECISE_SAMPLES + 1, MAX_SAMPLES - 1);
    assert_true(time.high - time.low <= 2 * 0.05 * time.median);

    assert_int_equal(time_alone(state, &cold, (sampling_limits){1e-6, 1e9}, noisy).sample_count,
                     MAX_SAMPLES);
    assert_int_equal(time_alone(state, &cold, (sampling_limits){1e-6, 1}, noisy).sample_count,
                     MIN_SAMPLES);
    timed = time_alone(state, &cold, (sampling_limits){1e-6, 20e6}, noisy);
    assert_in_range(timed.spent_ns, 20e6, 22e6);
}

static void subjects_take_turns_and_one_may_fail(void **state) {
    fake_call calls[3] = {
        {.rival = &calls[1]}, {.rival = &calls[0], .jitter = 0.05}, {.fails_at = 6}};
    series all[3];
    for (int i = 0; i < 3; i++)
        all[i] = (series){.callee = {.execute = execute, .context = &calls[i]}};
    sample_in_turns(*state, &cold, usual, all, 3);
    assert_every_sample(&all[0], COLD_NS);
    assert_true(all[0].sample_count > MIN_PRECISE_SAMPLES);
    assert_int_equal(all[0].sample_count, all[1].sample_count);
    assert_in_range(calls[0].longest_lead, 1, 3);
    assert_in_range(calls[1].longest_lead, 1, 3);
    assert_string_equal(all[2].failure, "planted failure");
    assert_int_equal(calls[2].calls, 6);
    free(all[2].failure);
}

static void the_probes_find_the_floor_and_the_best_reader(void **state) {
    double floor_ns, gb_per_s;
    assert_int_equal(probe_launch_floor(*state, &floor_ns), WARP_OK);
    assert_int_equal(probe_read_bandwidth(*state, &gb_per_s), WARP_OK);
    assert_true(fabs(floor_ns - FAKE_EMPTY_KERNEL_NS) < 0.01);
    assert_true(fabs(gb_per_s - FAKE_BEST_GB_PER_S) < 0.01);
}

static warp_status execute_on_cpu(void *context, const void *input, void *const *outputs,
                                  warp_stream stream) {
    (void)context, (void)input, (void)outputs, (void)stream;
    gpu.host_ns += CPU_CALL_NS;
    return WARP_OK;
}

static void only_hot_cpu_calls_are_batched(void **state) {
    series timed = {.callee.execute = execute_on_cpu};
    sample_in_turns(*state, &hot, usual, &timed, 1);
    assert_every_sample(&timed, CPU_CALL_NS);
    assert_in_range(timed.learnt.batch_calls * CPU_CALL_NS, 20000, 40000);

    timed = (series){.callee.execute = execute_on_cpu};
    sample_in_turns(*state, &cold, usual, &timed, 1);
    assert_every_sample(&timed, CPU_CALL_NS);
    assert_int_equal(timed.learnt.batch_calls, 1);
}

static int open_watch(void **state, warp_backend backend) {
    static stopwatch watch;
    warp_device *device;
    *state = &watch;
    fake_gpu_reset(&watch);
    return warp_device_open(backend, 0, &device) != WARP_OK ||
           stopwatch_open(device, NULL, &watch) != WARP_OK;
}

static int open_gpu(void **state) {
    return open_watch(state, WARP_EMU32);
}

static int open_cpu(void **state) {
    return open_watch(state, WARP_CPU);
}

static int close_watch(void **state) {
    stopwatch *watch = *state;
    stopwatch_close(watch);
    warp_device_close(watch->tools.device);
    return 0;
}

#define ON_GPU(test) cmocka_unit_test_setup_teardown(test, open_gpu, close_watch)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_GPU(cold_and_hot_caches_are_what_they_say),
        ON_GPU(a_slow_launch_stays_out_of_the_time),
        ON_GPU(a_slow_host_is_not_taken_for_throttling),
        ON_GPU(a_call_that_blocks_is_timed_and_marked),
        ON_GPU(throttled_samples_are_dropped_and_counted),
        ON_GPU(lasting_throttling_is_an_error),
        ON_GPU(a_card_locked_to_a_low_clock_is_timed),
        ON_GPU(sampling_stops_at_the_precision_or_a_cap),
        ON_GPU(subjects_take_turns_and_one_may_fail),
        ON_GPU(the_probes_find_the_floor_and_the_best_reader),
        cmocka_unit_test_setup_teardown(only_hot_cpu_calls_are_batched, open_cpu, close_watch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
