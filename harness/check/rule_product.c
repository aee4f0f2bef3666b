/* prod with a float accumulator. The factors above and below 1 are multiplied apart, since their
 * products are the largest and the smallest that any order can pass through. */
#include "check/rule.h"

/* Keeps `mantissa` far from the ends of a number's range, whatever four f64 multiply it next. */
static inline number rescaled(number mantissa, int64_t *exponent) {
    while (mantissa > 0x1p4000L || mantissa < 0x1p-4000L) {
        *exponent += mantissa > 1 ? 4000 : -4000;
        mantissa *= mantissa > 1 ? 0x1p-4000L : 0x1p4000L;
    }
    return mantissa;
}

/* Past a number's range this gives 0 or infinity. */
static number scaled(number mantissa, int64_t exponent) {
    return exponent ? scalblnl(mantissa, exponent) : mantissa;
}

static void summarise(const question *asked, const sample *part, summary *result) {
    double reals[TILE_MAX_COLUMNS];
    unsigned seen = sample_to_reals(asked, part, 1, reals);
    number growth = 1, shrinkage = 1;
    int64_t growth_exponent = 0, shrinkage_exponent = 0, inexact_factors = 0, negatives = 0;
    for (int i = 0; i < part->count; i++) {
        double size = fabs(reals[i]);
        negatives += (part->bits[i] & asked->input->sign) != 0;
        seen |= size == 0 ? IS_ZERO : 0;
        inexact_factors += bits_of_double(size) << 12 != 0;
        size += size == 0;
        double above = size > 1 ? size : 1, below = size < 1 ? size : 1;
        growth *= above;
        shrinkage *= below;
        if (i % 4 == 3 || i == part->count - 1) {
            growth = rescaled(growth, &growth_exponent);
            shrinkage = rescaled(shrinkage, &shrinkage_exponent);
        }
    }
    result->product.growth = growth;
    result->product.shrinkage = shrinkage;
    result->product.growth_exponent = growth_exponent;
    result->product.shrinkage_exponent = shrinkage_exponent;
    result->product.inexact_factors = inexact_factors;
    result->product.negative = negatives % 2;
    result->seen = seen;
}

static void merge(const question *asked, summary *into, const summary *other) {
    (void)asked;
    into->product.growth_exponent += other->product.growth_exponent;
    into->product.shrinkage_exponent += other->product.shrinkage_exponent;
    into->product.growth =
        rescaled(into->product.growth * other->product.growth, &into->product.growth_exponent);
    into->product.shrinkage = rescaled(into->product.shrinkage * other->product.shrinkage,
                                       &into->product.shrinkage_exponent);
    into->product.inexact_factors += other->product.inexact_factors;
    into->product.negative ^= other->product.negative;
    into->seen |= other->seen;
}

/* At least (1 + epsilon / 2)^k - 1, for the k multiplications that can round. */
static number drift_of(const question *asked, int64_t inexact_factors) {
    double first_order = (double)greater(inexact_factors - 1, 0) * asked->acc->epsilon / 2;
    return first_order < 1 ? first_order * 2 : expm1(fmin(first_order, 700)) * 2;
}

static void finish(const question *asked, const summary *row, reference *answer) {
    const element_format *acc = asked->acc;
    bool infinite = row->seen & (IS_PLUS_INF | IS_MINUS_INF), zero = row->seen & IS_ZERO;
    if (row->seen & IS_NAN || (infinite && zero)) {
        reference_at(NAN, answer);
        return;
    }
    number slack = 1 + drift_of(asked, row->product.inexact_factors);
    number most = scaled(row->product.growth, row->product.growth_exponent) * slack;
    number least = scaled(row->product.shrinkage, row->product.shrinkage_exponent) / slack;
    bool overflows = most > acc->largest, underflows = least < acc->smallest_normal;
    number size = scaled(row->product.growth * row->product.shrinkage,
                         row->product.growth_exponent + row->product.shrinkage_exponent);
    number lost = underflows ? most * acc->smallest * asked->length : 0;
    number low = size / slack > lost ? size / slack - lost : 0, high = size * slack + lost;
    if (infinite || zero)
        low = high = size = zero ? 0 : INFINITY;

    if (row->product.negative)
        reference_between(-high, -size, -low, answer);
    else
        reference_between(low, size, high, answer);
    if (overflows && !zero)
        answer->also |= row->product.negative ? IS_MINUS_INF : IS_PLUS_INF;
    if ((overflows || infinite) && (underflows || zero))
        answer->also |= IS_NAN;
}

const rule product_rule = {summarise, merge, finish, NULL};
