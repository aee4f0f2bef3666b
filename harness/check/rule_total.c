/* sum, mean, l1, sumsq and l2 with a float accumulator. */
#include "check/rule.h"

static bool takes_squares(const question *asked) {
    return asked->op == REDUCE_SUMSQ || asked->op == REDUCE_L2;
}

static bool keeps_signs(const question *asked) {
    return asked->op == REDUCE_SUM || asked->op == REDUCE_MEAN;
}

/* Within one sample, f64 is exact for 16-bit integers and has 19 bits to spare over f32. */
static void add_narrow(const double *reals, int count, bool squares, bool signs, summary *result) {
    double sum = 0, magnitude = 0;
    for (int i = 0; i < count; i++) {
        sum += reals[i];
        magnitude += squares ? reals[i] * reals[i] : fabs(reals[i]);
    }
    result->total.sum.high = signs ? sum : magnitude;
    result->total.sum.low = 0;
    result->total.magnitude = magnitude;
}

static void add_wide(const double *reals, int count, bool squares, bool signs, summary *result) {
    twofold sum = {0};
    number magnitude = 0;
    for (int i = 0; i < count; i++) {
        number size = squares ? (number)reals[i] * reals[i] : fabs(reals[i]);
        sum = twofold_add(sum, signs ? reals[i] : size);
        magnitude += size;
    }
    result->total.sum.high = sum.high;
    result->total.sum.low = sum.low;
    result->total.magnitude = magnitude;
}

static void summarise(const question *asked, const sample *part, summary *result) {
    double reals[TILE_MAX_COLUMNS];
    result->seen = sample_to_reals(asked, part, 0, reals);
    bool short_integers = !is_float(asked->input) && asked->input->bytes <= 2;
    if (asked->acc->dtype == WARP_F64 && !short_integers)
        add_wide(reals, part->count, takes_squares(asked), keeps_signs(asked), result);
    else
        add_narrow(reals, part->count, takes_squares(asked), keeps_signs(asked), result);
}

static void merge(const question *asked, summary *into, const summary *other) {
    (void)asked;
    into->total.sum = twofold_merge(into->total.sum, other->total.sum);
    into->total.magnitude += other->total.magnitude;
    into->seen |= other->seen;
}

/* Whether every order of summation gives the true sum. */
static bool sums_exactly(const question *asked, number magnitude) {
    number unit = asked->exact.unit * (takes_squares(asked) ? asked->exact.unit : 1);
    return magnitude == 0 || (asked->exact.balanced && keeps_signs(asked)) ||
           (unit >= asked->acc->smallest && magnitude <= unit * 2 / asked->acc->epsilon);
}

/* The infinities that some order reaches, by adding up the terms of one sign first. */
static unsigned overflows_of(const question *asked, number sum, number magnitude, number bound) {
    number limit = 2 * (asked->acc->largest - bound);
    return (magnitude + sum > limit && magnitude + sum > 0 ? IS_PLUS_INF : 0) |
           (magnitude - sum > limit && magnitude - sum > 0 ? IS_MINUS_INF : 0);
}

static void finish_finite(const question *asked, number sum, number bound, reference *answer) {
    if (asked->op != REDUCE_MEAN) {
        reference_around(asked, sum, bound, answer);
        return;
    }
    number mean = sum / asked->length;
    number division =
        sum == 0 && bound == 0 ? 0 : 2 * asked->acc->epsilon * fabsl(mean) + asked->acc->smallest;
    reference_around(asked, mean, bound / asked->length + division, answer);
}

static void finish(const question *asked, const summary *row, reference *answer) {
    const unsigned infinities = IS_PLUS_INF | IS_MINUS_INF;
    number sum = row->total.sum.high + row->total.sum.low, magnitude = row->total.magnitude;
    unsigned seen = row->seen;
    if (!keeps_signs(asked) && seen & infinities)
        seen = (seen & IS_NAN) | IS_PLUS_INF;
    if (seen & IS_NAN || seen == infinities || (asked->op == REDUCE_MEAN && asked->length == 0)) {
        reference_at(NAN, answer);
        return;
    }
    if (asked->op == REDUCE_L2) {
        number norm = seen ? INFINITY : sqrtl(sum);
        if (seen || norm == 0)
            reference_at(norm, answer);
        else
            reference_around(asked, norm, asked->chain_error * norm + asked->acc->smallest, answer);
        return;
    }
    number underflow = asked->op == REDUCE_SUMSQ ? (number)asked->acc->smallest * asked->length : 0;
    number bound = sums_exactly(asked, magnitude) ? 0 : asked->chain_error * magnitude + underflow;
    unsigned overflows = overflows_of(asked, sum, magnitude, bound);
    if (seen)
        reference_at(seen == IS_PLUS_INF ? INFINITY : -INFINITY, answer);
    else
        finish_finite(asked, sum, bound, answer);
    answer->also = (seen ? 0 : overflows) | ((seen | overflows) == infinities ? IS_NAN : 0);
}

const rule total_rule = {summarise, merge, finish, NULL};
