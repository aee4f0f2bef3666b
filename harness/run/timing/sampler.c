#include "run/timing/sampler.h"

#include "run/clock.h"
#include "run/timing/gbench.h"
#include "support/median.h"
#include "support/memory.h"

#include <stdlib.h>

enum { ROUND_SAMPLES = 3 };

typedef struct session {
    stopwatch *watch;
    const workload *load;
    series **active;
} session;

static void begin_turn(const series *one) {
    if (one->on_turn)
        one->on_turn(one->context);
}

static void end_turn(series *one, warp_status status) {
    one->status = status;
    if (status != WARP_OK)
        one->failure = text_copy(warp_error_message());
}

/* Google Benchmark cannot leave a round early, so a failed subject sits out its turns. */
static double measure_ns(void *context, size_t index) {
    const session *turns = context;
    series *one = turns->active[index];
    if (one->status != WARP_OK)
        return 0;
    double call_ns = 0;
    double began_ns = clock_now_ns();
    begin_turn(one);
    end_turn(one,
             stopwatch_sample(turns->watch, turns->load, &one->callee, &one->learnt, &call_ns));
    one->spent_ns += clock_now_ns() - began_ns;
    return call_ns;
}

static void record(void *context, size_t index, double ns) {
    series *one = ((const session *)context)->active[index];
    one->samples_ns[one->sample_count++] = ns;
}

static bool has_dropped_out(const series *one, sampling_limits limits) {
    return one->status != WARP_OK || one->sample_count + ROUND_SAMPLES > MAX_SAMPLES ||
           (one->sample_count >= MIN_SAMPLES && one->spent_ns >= limits.max_ns);
}

static bool is_precise(const series *one, sampling_limits limits) {
    if (one->sample_count < MIN_PRECISE_SAMPLES)
        return false;
    median_estimate time = median_with_interval(one->samples_ns, one->sample_count);
    return (time.high - time.low) / 2 <= limits.precision * time.median;
}

/* Gives 0 when sampling is over. */
static size_t choose_active(series *all, size_t count, sampling_limits limits, series **active) {
    size_t active_count = 0;
    bool precise = true;
    for (size_t i = 0; i < count; i++) {
        if (has_dropped_out(&all[i], limits))
            continue;
        active[active_count++] = &all[i];
        precise = precise && is_precise(&all[i], limits);
    }
    return precise ? 0 : active_count;
}

void sample_in_turns(stopwatch *watch, const workload *load, sampling_limits limits, series *all,
                     size_t count) {
    for (size_t i = 0; i < count; i++) {
        begin_turn(&all[i]);
        end_turn(&all[i], stopwatch_warm_up(watch, load, &all[i].callee, &all[i].learnt));
    }
    session turns = {watch, load, allocate(count, sizeof(series *))};
    gbench_round round = {0, ROUND_SAMPLES, measure_ns, record, &turns};
    while ((round.benchmark_count = choose_active(all, count, limits, turns.active)) > 0)
        gbench_run(&round);
    free(turns.active);
}
