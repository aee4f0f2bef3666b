/* Count, mean and squared deviations: the state of var and std.
 *
 * The mean is two numbers, pivot + offset, so deviations keep their precision however large it is.
 * A tile is measured in two passes over its registers, and states join by Chan's formula. */
#ifndef REDUCE_MOMENTS_H
#define REDUCE_MOMENTS_H

#include "values/scale.h"

#define moments_FIELDS(FIELD, op) \
    FIELD(op, real, count)        \
    FIELD(op, real, pivot) FIELD(op, real, offset) FIELD(op, real, squares) FIELD(op, real, scale)
STATE(moments);

/* Differences of pivots within these have safe squares. */
#define LEAST_SAFE_PIVOT REAL_SPLAT(BY_PRECISION(0x1p-16, 0x1p-300))
#define MOST_SAFE_PIVOT REAL_SPLAT(BY_PRECISION(0x1p40, 0x1p360))

FUNCTION moments_state moments_identity(void) {
    real zero = REAL_SPLAT(0);
    moments_state none = {zero, zero, zero, zero, REAL_SPLAT(1)};
    return none;
}

FUNCTION moments_state moments_rescaled(moments_state moments, real scale) {
    real ratio = scale_ratio(moments.scale, scale);
    moments.pivot *= ratio;
    moments.offset *= ratio;
    moments.squares = moments.squares * ratio * ratio;
    moments.scale = scale;
    return moments;
}

FUNCTION moments_state moments_merge(moments_state a, moments_state b) {
    if (NEEDS_SCALE && ANY_LANE(a.scale != b.scale)) {
        real scale = common_scale(a.scale, real_abs(a.pivot) + a.squares, b.scale,
                                  real_abs(b.pivot) + b.squares);
        a = moments_rescaled(a, scale);
        b = moments_rescaled(b, scale);
    }
    real count = a.count + b.count;
    real gap = (b.pivot - a.pivot) + (b.offset - a.offset);
    real step =
        gap * (REAL_SPLAT(1) / LARGER(count, REAL_SPLAT(1))); /* divides off the critical path */

    /* Moving the heavier mean keeps the move, and so its rounding error, small. */
    real pivot = SELECT(a.count >= b.count, a.pivot, b.pivot);
    real offset = real_fma(step, SELECT(a.count >= b.count, b.count, -a.count),
                           SELECT(a.count >= b.count, a.offset, b.offset));
    a.squares = real_fma(step * a.count, gap * b.count, a.squares + b.squares);
    a.count = count;
    a.pivot = pivot + offset;
    a.offset = offset - (a.pivot - pivot);
    return a;
}

FUNCTION moments_state moments_of_tile(tile elements, real scale) {
    moments_state moments = moments_identity();
    moments.count = REAL_SPLAT(elements.count);
    moments.scale = scale;
    moments.pivot = real_of(elements.at[0]) * scale;
    /* Even and odd elements go to sums of their own, which halves the wait for each pass. */
    real from_pivot[MAX_TILE], sums[2], squares[2];
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        from_pivot[j] = real_of(elements.at[j]) * scale - moments.pivot;
        sums[j % 2] = j < 2 ? from_pivot[j] : sums[j % 2] + from_pivot[j];
    }
    moments.offset =
        (elements.count > 1 ? sums[0] + sums[1] : sums[0]) * REAL_SPLAT(1.0 / elements.count);
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        real deviation = from_pivot[j] - moments.offset;
        squares[j % 2] =
            j < 2 ? deviation * deviation : real_fma(deviation, deviation, squares[j % 2]);
    }
    moments.squares = elements.count > 1 ? squares[0] + squares[1] : squares[0];
    return moments;
}

FUNCTION moments_state moments_absorb(moments_state moments, tile elements) {
    real one = REAL_SPLAT(1);
    moments_state added = moments_of_tile(elements, one);
    real size = real_abs(added.pivot);
#define IN_RANGE                                                        \
    ((added.squares <= MOST_SAFE_SQUARES) & (size <= MOST_SAFE_PIVOT) & \
     ((added.squares >= LEAST_SAFE_SQUARES) | (size >= LEAST_SAFE_PIVOT)))
    if (NEEDS_SCALE && ANY_LANE(IN_RANGE == 0))
        added = moments_of_tile(elements, SELECT(IN_RANGE, one, tile_scale(elements)));
#undef IN_RANGE
#ifdef FIXED_ORDER /* where most tiles are a leaf's first, and all lanes have the same count */
    if (!ANY_LANE(moments.count != REAL_SPLAT(0)))
        return added;
#endif
    return moments_merge(moments, added);
}

/* Still multiplied by the square of the scale. */
FUNCTION real moments_scaled_variance(moments_state moments, counts reduced) {
    if (reduced.degrees_of_freedom <= 0)
        return REAL_NAN;
    return moments.squares / REAL_SPLAT(reduced.degrees_of_freedom);
}

#endif
