/* l2: the Euclidean norm, right whenever it fits its type, even if the squares do not. */
#include "values/scale.h"

#define l2_FIELDS(FIELD, op) FIELD(op, real, squares) FIELD(op, real, scale)
STATE(l2);

FUNCTION l2_state l2_identity(void) {
    l2_state none = {REAL_SPLAT(0), REAL_SPLAT(1)};
    return none;
}

FUNCTION l2_state l2_rescaled(l2_state norm, real scale) {
    real ratio = scale_ratio(norm.scale, scale);
    l2_state rescaled = {norm.squares * ratio * ratio, scale};
    return rescaled;
}

FUNCTION l2_state l2_merge(l2_state a, l2_state b) {
    if (NEEDS_SCALE && ANY_LANE(a.scale != b.scale)) {
        real scale = common_scale(a.scale, a.squares, b.scale, b.squares);
        a = l2_rescaled(a, scale);
        b = l2_rescaled(b, scale);
    }
    a.squares += b.squares;
    return a;
}

FUNCTION l2_state l2_of_tile(tile elements, real scale) {
    l2_state norm = {REAL_SPLAT(0), scale};
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        real value = real_of(elements.at[j]) * scale;
        norm.squares = real_fma(value, value, norm.squares);
    }
    return norm;
}

FUNCTION l2_state l2_absorb(l2_state norm, tile elements) {
    real one = REAL_SPLAT(1);
    l2_state added = l2_of_tile(elements, one);
#define IN_RANGE ((added.squares >= LEAST_SAFE_SQUARES) & (added.squares <= MOST_SAFE_SQUARES))
    if (NEEDS_SCALE && ANY_LANE(IN_RANGE == 0))
        added = l2_of_tile(elements, SELECT(IN_RANGE, one, tile_scale(elements)));
#undef IN_RANGE
    return l2_merge(norm, added);
}

FUNCTION real_result l2_finish(l2_state norm, counts reduced) {
    (void)reduced;
    return unscaled_finish(real_sqrt(norm.squares), norm.scale, 1);
}
