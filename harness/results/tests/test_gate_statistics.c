/* The gate's error rates on simulated, seeded noise. scripts/gate-trials measures the real thing.
 */
#include "results/gate/statistics.h"
#include "support/memory.h"
#include "support/tests/scratch.h"

#include <math.h>
#include <stdlib.h>

enum { GATES = 400 };

typedef struct world {
    size_t cases;
    double sigma;    /* of a process's log time; one process in ten is also up to twice as slow */
    double slowdown; /* of the first case */
    bool stored;
    double drift; /* of every case, since the stored times */
} world;

typedef struct rates {
    double failed, noisy, rounds;
} rates;

static double noisy_time(double sigma, unsigned short *seed) {
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    double ns = 1000 * exp(sigma * radius * cos(2 * M_PI * erand48(seed)));
    return erand48(seed) < 0.1 ? ns * (1 + erand48(seed)) : ns;
}

static size_t count_decided(const trial *trials, size_t count, decision wanted) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += trials[i].decided == wanted;
    return found;
}

static size_t run_gate(world setting, trial *trials, unsigned short *seed) {
    size_t round = 0;
    while (count_decided(trials, setting.cases, UNDECIDED)) {
        assert_true(round < GATE_MOST_ROUNDS);
        for (size_t i = 0; i < setting.cases; i++) {
            trial *times = &trials[i];
            times->a_ns[round] =
                setting.stored && round ? times->a_ns[0] : noisy_time(setting.sigma, seed);
            times->b_ns[round] = noisy_time(setting.sigma, seed) * (1 + setting.drift) *
                                 (i == 0 ? 1 + setting.slowdown : 1);
            times->count++;
        }
        round++;
        if (setting.stored)
            judge_against_stored(trials, setting.cases, round, 0.05, 0);
        else
            judge_in_turns(trials, setting.cases, round, 0.05);
    }
    return round;
}

static rates simulate(world setting) {
    unsigned short seed[3] = {1, 2, 3};
    rates seen = {0};
    for (int gate = 0; gate < GATES; gate++) {
        trial *trials = allocate(setting.cases, sizeof *trials);
        seen.rounds += (double)run_gate(setting, trials, seed) / GATES;
        if (count_decided(trials, setting.cases, DECIDED_SLOWER))
            seen.failed += 1.0 / GATES;
        else if (count_decided(trials, setting.cases, DECIDED_NOISY))
            seen.noisy += 1.0 / GATES;
        free(trials);
    }
    print_message("%3zu cases, noise %2.0f%%, slowdown %3.0f%%: failed %5.1f%%, too noisy %5.1f%%, "
                  "%4.1f rounds\n",
                  setting.cases, 100 * setting.sigma, 100 * setting.slowdown, 100 * seen.failed,
                  100 * seen.noisy, seen.rounds);
    return seen;
}

static void in_turns_it_catches_15_percent_and_spares_equals(void **state) {
    (void)state;
    static const world worlds[] = {{.cases = 1, .sigma = 0.05},
                                   {.cases = 10, .sigma = 0.02},
                                   {.cases = 10, .sigma = 0.08},
                                   {.cases = 50, .sigma = 0.05}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        world setting = worlds[i];
        rates equal = simulate(setting);
        assert_true(equal.failed <= 0.025 && equal.noisy < 0.1);
        setting.slowdown = 0.15;
        assert_true(simulate(setting).failed >= 0.9);
    }
}

static void the_threshold_is_respected_on_both_sides(void **state) {
    (void)state;
    assert_true(simulate((world){.cases = 1, .sigma = 0.01, .slowdown = 0.03}).failed <= 0.025);
    assert_true(simulate((world){.cases = 1, .sigma = 0.01, .slowdown = 0.07}).failed >= 0.9);
}

static void great_noise_is_never_called_a_regression(void **state) {
    (void)state;
    rates equal = simulate((world){.cases = 5, .sigma = 0.5});
    assert_true(equal.failed <= 0.025 && equal.noisy > 0.5);
}

static void against_stored_times_it_allows_for_drift(void **state) {
    (void)state;
    static const world worlds[] = {{.cases = 1, .sigma = 0.04, .stored = true},
                                   {.cases = 10, .sigma = 0.04, .stored = true, .drift = 0.15},
                                   {.cases = 10, .sigma = 0.08, .stored = true}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        world setting = worlds[i];
        rates equal = simulate(setting);
        assert_true(equal.failed <= 0.025 && equal.noisy < 0.1);
        setting.slowdown = 1;
        assert_true(simulate(setting).failed >= 0.9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_turns_it_catches_15_percent_and_spares_equals),
        cmocka_unit_test(the_threshold_is_respected_on_both_sides),
        cmocka_unit_test(great_noise_is_never_called_a_regression),
        cmocka_unit_test(against_stored_times_it_allows_for_drift)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
