/* first_nonfinite: the position of a row's first NaN or infinity, or -1 if it has none. It is like
 * argmax. */
#include "values/real.h"

/* No element lies at the largest position that index_lanes can hold. */
#define first_nonfinite_NOWHERE SPLAT(index_lanes, (1ull << (8 * INDEX_BYTES - 1)) - 1)

#define first_nonfinite_FIELDS(FIELD, op) FIELD(op, index_lanes, position)
STATE(first_nonfinite);

FUNCTION first_nonfinite_state first_nonfinite_identity(void) {
    first_nonfinite_state none = {first_nonfinite_NOWHERE};
    return none;
}

FUNCTION first_nonfinite_state first_nonfinite_merge(first_nonfinite_state a,
                                                     first_nonfinite_state b) {
    a.position = SELECT(PRECEDES(b.position, a.position), b.position, a.position);
    return a;
}

/* x * 0 is NaN unless x is finite, so a tile of finite elements costs one test. */
FUNCTION first_nonfinite_state first_nonfinite_absorb(first_nonfinite_state first, tile elements) {
    real poison = REAL_SPLAT(0);
    UNROLLED
    for (int j = 0; j < elements.count; j++)
        poison = real_fma(real_of(elements.at[j]), REAL_SPLAT(0), poison);
    if (!ANY_LANE(poison != poison))
        return first;

    first_nonfinite_state found = first_nonfinite_identity();
    UNROLLED
    for (int j = elements.count - 1; j >= 0; j--) {
        index_lanes position = elements.first +
                               elements.jump * SPLAT(index_lanes, j / elements.run) +
                               SPLAT(index_lanes, j % elements.run);
        found.position =
            SELECT(real_abs(real_of(elements.at[j])) < REAL_INFINITY, found.position, position);
    }
    return first_nonfinite_merge(first, found);
}

FUNCTION i64_bits first_nonfinite_finish(first_nonfinite_state first, counts reduced) {
    (void)reduced;
    index_lanes position =
        SELECT(first.position == first_nonfinite_NOWHERE, SPLAT(index_lanes, -1), first.position);
    return i64_encode(RESIZE(i64_lanes, position));
}
