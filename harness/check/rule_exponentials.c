/* logsumexp. */
#include "check/rule.h"

/* 2^59 terms of exp(-96) are far below a number's last place. */
enum { NEGLIGIBLE_GAP = 96, STEPS = 256 };

static number whole_decays[NEGLIGIBLE_GAP], step_decays[STEPS];

__attribute__((constructor)) static void tabulate_decays(void) {
    for (int i = 0; i < NEGLIGIBLE_GAP; i++)
        whole_decays[i] = expl(-i);
    for (int i = 0; i < STEPS; i++)
        step_decays[i] = expl(-(number)i / STEPS);
}

/* exp(value - peak) to 60 bits, several times quicker than expl. */
static number decay(double value, double peak) {
    double rough_gap = peak - value;
    if (!(rough_gap < NEGLIGIBLE_GAP))
        return 0;
    int steps = (int)(rough_gap * STEPS);
    double rest = (double)((double)steps / STEPS - ((number)peak - value));
    double series = 1.0 / 24 + rest * (1.0 / 120 + rest * (1.0 / 720));
    series = rest + rest * rest * (0.5 + rest * (1.0 / 6 + rest * series));
    return whole_decays[steps / STEPS] * step_decays[steps % STEPS] * (1 + (number)series);
}

static void summarise(const question *asked, sample part, summary *result) {
    double reals[TILE_MAX_COLUMNS], peak = -INFINITY;
    result->seen = sample_to_reals(asked, part, -INFINITY, reals);
    for (int i = 0; i < part.count; i++)
        peak = reals[i] > peak ? reals[i] : peak;
    number sum = 0;
    for (int i = 0; i < part.count; i++)
        sum += decay(reals[i], peak);
    result->exponentials.peak = peak;
    result->exponentials.sum = sum;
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

const rule exponentials_rule = {summarise, merge, finish};
