/* The exponential and logarithm over the ranges that logsumexp needs. */
#ifndef REDUCE_EXP_LOG_H
#define REDUCE_EXP_LOG_H

#include "values/real.h"

#define LOG2_E REAL_SPLAT(1.4426950408889634)
#define LN_2 0.6931471805599453
#define EXPONENT_SHIFT OF(CARRIER, FRACTION_BITS)
#define EXPONENT_BIAS REAL_SPLAT(BY_PRECISION(127, 1023))
/* Adding this rounds a number to an integer, and leaves it in the low bits. */
#define ROUNDING_BIAS REAL_SPLAT(BY_PRECISION(0x1.8p23, 0x1.8p52))

/* For x <= 0 or NaN. It errs by about 2 + |x| ulps: small results matter little in a sum that
 * holds a 1. */
FUNCTION real exp_of_nonpositive(real x) {
#if HAS_REAL_INSTRUCTIONS
    return f32_exp2(x * LOG2_E);
#else
    x = LARGER(REAL_SPLAT(BY_PRECISION(-60, -300)), x);
    real biased = real_fma(x, LOG2_E, ROUNDING_BIAS + EXPONENT_BIAS);
    real rest = real_fma(biased - (ROUNDING_BIAS + EXPONENT_BIAS), REAL_SPLAT(-LN_2), x);

    /* The Taylor series, by Horner's rule. */
    const int degree = BY_PRECISION(6, 13);
    double factorial = BY_PRECISION(720.0, 6227020800.0);
    real series = REAL_SPLAT(1 / factorial);
    UNROLLED
    for (int power = degree; power > 0; power--) {
        factorial /= power;
        series = real_fma(series, rest, REAL_SPLAT(1 / factorial));
    }
    return series * real_from_bits(real_to_bits(biased) << EXPONENT_SHIFT);
#endif
}

/* For finite x from about 1 up. With x = m 2^e and m near 1, log m = 2 atanh((m - 1) / (m + 1)). */
FUNCTION real log_of_sum(real x) {
    real one = REAL_SPLAT(1);
    real_bits root_half = real_to_bits(REAL_SPLAT(0.7071067811865476));
    real_bits exponent = (real_to_bits(x) - root_half) >> EXPONENT_SHIFT;
    real near_one = real_from_bits(real_to_bits(x) - (exponent << EXPONENT_SHIFT));
    real twos = real_from_bits(real_to_bits(ROUNDING_BIAS) + exponent) - ROUNDING_BIAS;

    real ratio = (near_one - one) / (near_one + one);
    real series = REAL_SPLAT(0);
    UNROLLED
    for (int power = BY_PRECISION(9, 21); power > 0; power -= 2)
        series = real_fma(series, ratio * ratio, REAL_SPLAT(2.0 / power));
    return real_fma(twos, REAL_SPLAT(LN_2), series * ratio);
}

#endif
