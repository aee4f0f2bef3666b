/* Everything here works on slowdowns: logarithms of B's time over A's. docs/gate.md explains. */
#include "results/gate/statistics.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

/* The chance of any false alarm in one gate, shared among all its cases and all its looks. */
static const double FALSE_ALARM_CHANCE = 0.02;

static void take_slowdowns(const trial *times, double *slowdowns) {
    for (size_t i = 0; i < times->count; i++)
        slowdowns[i] = log(times->b_ns[i] / times->a_ns[i]);
}

static median_estimate speedup_of(median_estimate slowdown) {
    return (median_estimate){exp(-slowdown.median), exp(-slowdown.high), exp(-slowdown.low)};
}

/* ---- In turns: Wilcoxon's signed ranks, which need only that noise favours neither side ---- */

enum { MOST_AVERAGES = GATE_MOST_ROUNDS * (GATE_MOST_ROUNDS + 1) / 2 };

/* Even, so that each side has gone first equally often. */
static const size_t LOOKS[] = {4, 6, 8, 12, 16, 20, 26, 34, 44, GATE_MOST_ROUNDS};
/* Just enough for four rounds to clear a case. */
static const double CLEARING_CHANCE = 1.0 / 16;
static const double LEAST_MARGIN = 0.01;

typedef struct signed_ranks {
    double averages[MOST_AVERAGES];    /* of every two slowdowns, ascending */
    double chances[MOST_AVERAGES + 1]; /* that exactly so many of them lie below the truth */
    size_t count;
} signed_ranks;

static void rank(const trial *times, signed_ranks *ranks) {
    double slowdowns[GATE_MOST_ROUNDS];
    take_slowdowns(times, slowdowns);
    *ranks = (signed_ranks){.chances = {1}};
    for (size_t i = 0; i < times->count; i++) {
        for (size_t j = 0; j <= i; j++)
            ranks->averages[ranks->count++] = (slowdowns[i] + slowdowns[j]) / 2;
        for (size_t sum = ranks->count + 1; sum-- > 0;)
            ranks->chances[sum] =
                (ranks->chances[sum] + (sum > i ? ranks->chances[sum - i - 1] : 0)) / 2;
    }
    sort_doubles(ranks->averages, ranks->count);
}

/* The Hodges-Lehmann estimate, between bounds that are each wrong with at most this chance. */
static median_estimate bounds(const signed_ranks *ranks, double chance) {
    const double *averages = ranks->averages;
    size_t count = ranks->count;
    median_estimate slowdown = {(averages[(count - 1) / 2] + averages[count / 2]) / 2, -INFINITY,
                                INFINITY};
    for (size_t i = 0; i < count / 2 && (chance -= ranks->chances[i]) >= 0; i++) {
        slowdown.low = averages[i];
        slowdown.high = averages[count - 1 - i];
    }
    return slowdown;
}

/* No number of rounds can tell a slowdown just below the threshold from one just above it, so a
 * case is cleared once it is known to be short of twice the threshold. */
static decision decide(const signed_ranks *ranks, double alarm_chance, double threshold,
                       bool is_last) {
    median_estimate likely = bounds(ranks, CLEARING_CHANCE);
    double limit = log1p(threshold), far_limit = log1p(threshold + fmax(threshold, LEAST_MARGIN));
    if (likely.median <= limit && likely.high < far_limit)
        return DECIDED_STEADY;
    if (bounds(ranks, alarm_chance).low > 0 && (is_last ? likely.median : likely.low) > limit)
        return DECIDED_SLOWER;
    return is_last ? DECIDED_NOISY : UNDECIDED;
}

void judge_in_turns(trial *trials, size_t count, size_t rounds, double threshold) {
    size_t looks = COUNT_OF(LOOKS), look = 0;
    while (look < looks && LOOKS[look] != rounds)
        look++;
    if (look == looks)
        return;
    signed_ranks ranks;
    for (trial *times = trials; times < trials + count; times++) {
        if (times->decided != UNDECIDED)
            continue;
        rank(times, &ranks);
        times->decided = decide(&ranks, FALSE_ALARM_CHANCE / (double)(count * looks), threshold,
                                rounds == GATE_MOST_ROUNDS);
        median_estimate shown = bounds(&ranks, 0.025);
        times->speedup = speedup_of(isinf(shown.low) ? bounds(&ranks, CLEARING_CHANCE) : shown);
    }
}

/* ---- Against a stored time, which is one process's, and as noisy as any of today's ---- */

enum { FIRST_STORED_LOOK = 4, LAST_STORED_LOOK = 12 };

/* A slowdown that all cases share counts as drift up to this, beyond what the probe shows. */
static const double MOST_UNEXPLAINED_DRIFT = 0.2;
/* Noise that could hide this slowdown is too much. */
static const double MOST_HIDDEN_SLOWDOWN = 1.0;

static double median_of(const double *values, size_t count) {
    return median_with_interval(values, count).median;
}

/* The median slowdown, and the standard deviation that the median distance from it implies. */
static void summarise(const trial *times, double *centre, double *sigma) {
    static const double SIGMAS_PER_DISTANCE = 1.4826;
    double values[GATE_MOST_ROUNDS];
    take_slowdowns(times, values);
    *centre = median_of(values, times->count);
    for (size_t i = 0; i < times->count; i++)
        values[i] = fabs(values[i] - *centre);
    *sigma = SIGMAS_PER_DISTANCE * median_of(values, times->count);
}

static double common_drift(const double *centres, size_t count, double probe_drift) {
    double common = count == 2 ? fmin(centres[0], centres[1]) : median_of(centres, count);
    return fmax(0, fmin(common, log1p(MOST_UNEXPLAINED_DRIFT) + log1p(fmax(probe_drift, 0))));
}

static decision decide_stored(double slowdown, double noise, double threshold, size_t rounds) {
    if (slowdown <= log1p(threshold))
        return DECIDED_STEADY;
    if (rounds < LAST_STORED_LOOK)
        return UNDECIDED;
    if (slowdown > noise)
        return DECIDED_SLOWER;
    return noise > log1p(MOST_HIDDEN_SLOWDOWN) ? DECIDED_NOISY : DECIDED_STEADY;
}

double judge_against_stored(trial *trials, size_t count, size_t rounds, double threshold,
                            double probe_drift) {
    if (rounds != FIRST_STORED_LOOK && rounds < LAST_STORED_LOOK)
        return 0;
    double *centres = allocate(count, sizeof *centres), *sigmas = allocate(count, sizeof *sigmas);
    for (size_t i = 0; i < count; i++)
        summarise(&trials[i], &centres[i], &sigmas[i]);
    double drift = common_drift(centres, count, probe_drift),
           usual_sigma = median_of(sigmas, count);
    /* Chernoff's bound on a normal tail; its slack covers the error in sigma itself. */
    double alarm_sigmas = sqrt(2 * log((double)count / FALSE_ALARM_CHANCE));
    for (size_t i = 0; i < count; i++) {
        double sigma = hypot(fmax(sigmas[i], usual_sigma), trials[i].stored_sigma);
        double slowdown = centres[i] - drift;
        trials[i].speedup =
            speedup_of((median_estimate){slowdown, slowdown - 2 * sigma, slowdown + 2 * sigma});
        trials[i].decided = decide_stored(slowdown, alarm_sigmas * sigma, threshold, rounds);
    }
    free(centres);
    free(sigmas);
    return expm1(drift);
}
