/* Keeps sums of squares in range. A state holds its numbers times a power of two, its scale. That
 * is 1 for ordinary data, which pays only a range test for each tile. */
#ifndef REDUCE_SCALE_H
#define REDUCE_SCALE_H

#include "values/real.h"

/* Whether an element's square can leave the accumulator's range at all. */
#if ELEMENT_KIND == KIND_FLOAT
#define NEEDS_SCALE \
    BY_PRECISION(OF(ELEMENT, FRACTION_BITS) != f16_FRACTION_BITS, ELEMENT_BYTES == 8)
#else
#define NEEDS_SCALE BY_PRECISION(ELEMENT_BYTES == 8, false)
#endif

/* A tile's squares within these survive being added up, or averaged, 2^40 times. */
#define LEAST_SAFE_SQUARES REAL_SPLAT(BY_PRECISION(0x1p-80, 0x1p-720))
#define MOST_SAFE_SQUARES REAL_SPLAT(BY_PRECISION(0x1p80, 0x1p720))

/* Brings the tile's largest magnitude near 1. Infinity and NaN get the lowest scale of all, so that
 * no later rescaling multiplies them by zero. */
FUNCTION real tile_scale(tile elements) {
    const unsigned long long unit = FRACTION_MASK(CARRIER) + 1;
    real_bits largest = SPLAT(real_bits, 0);
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        real_bits magnitude = real_to_bits(real_abs(real_of(elements.at[j])));
        largest = LARGER(largest, magnitude);
    }
    real_bits exponent = largest & SPLAT(real_bits, INFINITY_BITS(CARRIER));
    exponent = SMALLER(exponent, SPLAT(real_bits, INFINITY_BITS(CARRIER) - 2 * unit));
    real scale = real_from_bits(SPLAT(real_bits, INFINITY_BITS(CARRIER) - unit) - exponent);
    return SELECT(largest == SPLAT(real_bits, 0), REAL_SPLAT(1), scale);
}

/* The scale for two states to merge at. A state whose `size` is zero fits any scale. */
FUNCTION real common_scale(real a_scale, real a_size, real b_scale, real b_size) {
    real zero = REAL_SPLAT(0);
    return SELECT(a_size == zero, b_scale,
                  SELECT(b_size == zero, a_scale, SMALLER(a_scale, b_scale)));
}

/* What a state's numbers are multiplied by on the way there. */
FUNCTION real scale_ratio(real from, real to) {
    real ratio = to / from;
    return SMALLER(ratio, REAL_SPLAT(1));
}

/* The result, from a value that carries the scale `times` times. It comes off in f64 if that is the
 * result's type, which may hold what the accumulator cannot. */
FUNCTION real_result unscaled_finish(real value, real scale, int times) {
    if (NEEDS_SCALE && ANY_LANE(scale != REAL_SPLAT(1))) {
#if OF(REAL_RESULT, ID) == f64_ID
        f64_lanes once = CONVERT(f64_lanes, value) / CONVERT(f64_lanes, scale);
        return f64_encode(times == 2 ? once / CONVERT(f64_lanes, scale) : once);
#else
        value = times == 2 ? value / scale / scale : value / scale;
#endif
    }
    return real_finish(value);
}

#endif
