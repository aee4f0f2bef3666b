/* logsumexp. */
#include "check/rule.h"

/* 2^59 terms of exp(-96) are far below a number's last place. */
enum { NEGLIGIBLE_GAP = 96, STEPS = 256 };

static number whole_decays[NEGLIGIBLE_GAP + 1] /* the last is 0 */, step_decays[STEPS];

__attribute__((constructor)) static void tabulate_decays(void) {
    for (int i = 0; i < NEGLIGIBLE_GAP; i++)
        whole_decays[i] = expl(-i);
    for (int i = 0; i < STEPS; i++)
        step_decays[i] = expl(-(number)i / STEPS);
}

/* exp(value - peak) to 60 bits, several times quicker than expl. */
static inline number decay(double value, double peak) {
    double rough_gap = peak - value;
    if (!(rough_gap < NEGLIGIBLE_GAP))
        return 0;
    int steps = (int)(rough_gap * STEPS);
    double rest = (double)((double)steps / STEPS - ((number)peak - value));
    double series = 1.0 / 24 + rest * (1.0 / 120 + rest * (1.0 / 720));
    series = rest + rest * rest * (0.5 + rest * (1.0 / 6 + rest * series));
    return whole_decays[steps / STEPS] * step_decays[steps % STEPS] * (1 + (number)series);
}

static number sum_decays(const question *asked, const double *reals, int count, double peak) {
    number sum = 0;
    if (asked->acc->dtype != WARP_F64) {
        double narrow = 0;
        for (int i = 0; i < count; i++)
            narrow += peak - reals[i] < NEGLIGIBLE_GAP ? exp(reals[i] - peak) : 0;
        sum = narrow;
    } else if (!is_float(asked->input)) {
        for (int i = 0; i < count; i++) {
            double gap = peak - reals[i];
            sum += whole_decays[(int)(gap < NEGLIGIBLE_GAP ? gap : NEGLIGIBLE_GAP)];
        }
    } else {
        for (int i = 0; i < count; i++)
            sum += decay(reals[i], peak);
    }
    return sum;
}

static void summarise(const question *asked, const sample *part, summary *result) {
    double reals[TILE_MAX_COLUMNS], peak = -INFINITY;
    result->seen = sample_to_reals(asked, part, -INFINITY, reals);
    for (int i = 0; i < part->count; i++)
        peak = reals[i] > peak ? reals[i] : peak;
    result->exponentials.peak = peak;
    result->exponentials.sum = sum_decays(asked, reals, part->count, peak);
}

static void merge(const question *asked, summary *into, const summary *other) {
    (void)asked;
    double a = into->exponentials.peak, b = other->exponentials.peak, peak = fmax(a, b);
    into->exponentials.sum =
        into->exponentials.sum * decay(a, peak) + other->exponentials.sum * decay(b, peak);
    into->exponentials.peak = peak;
    into->seen |= other->seen;
}

static void finish(const question *asked, const summary *row, reference *answer) {
    number sum = row->exponentials.sum;
    if (row->seen & (IS_NAN | IS_PLUS_INF) || sum == 0) {
        reference_at(row->seen & IS_NAN        ? NAN
                     : row->seen & IS_PLUS_INF ? INFINITY
                                               : -INFINITY,
                     answer);
        return;
    }
    number logarithm = asked->acc->dtype == WARP_F64 ? logl(sum) : log((double)sum);
    number value = row->exponentials.peak + logarithm;
    reference_around(asked, value, 4 * asked->chain_error + asked->acc->epsilon * fabsl(value),
                     answer);
    answer->also = 0; /* adding a logarithm to a finite peak never overflows */
}

const rule exponentials_rule = {summarise, merge, finish, NULL};
