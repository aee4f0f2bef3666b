/* mean: the sum in a float accumulator, divided once. */
#include "values/real.h"
#include "values/small_integers.h"

#define mean_FIELDS(FIELD, op) FIELD(op, real, sum)
STATE(mean);

FUNCTION mean_state mean_identity(void) {
    mean_state none = {REAL_SPLAT(0)};
    return none;
}

FUNCTION mean_state mean_merge(mean_state a, mean_state b) {
    a.sum = real_round(a.sum + b.sum);
    return a;
}

FUNCTION mean_state mean_absorb(mean_state state, tile elements) {
    mean_state added = {real_of(elements.at[0])};
    if (SMALL_INTEGERS && OF(REAL, BYTES) >= 4) {
        added.sum = CONVERT(real, RESIZE(i32_lanes, small_tile_sum(elements, false)));
        return mean_merge(state, added);
    }
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        added.sum = real_round(added.sum + real_of(elements.at[j]));
    return mean_merge(state, added);
}

FUNCTION real_result mean_finish(mean_state state, counts reduced) {
    return real_finish(state.sum / REAL_SPLAT(reduced.elements));
}
