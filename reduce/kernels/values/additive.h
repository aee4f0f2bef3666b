/* The state of the ops that add one term for each element: sum, sumsq and l1. */
#ifndef REDUCE_ADDITIVE_H
#define REDUCE_ADDITIVE_H

#include "values/total.h"

#define additive_FIELDS(FIELD, op) FIELD(op, total_lanes, total)
STATE(additive);

/* Starting from +0 makes a sum of zeros +0, whatever their signs. */
FUNCTION additive_state additive_identity(void) {
    additive_state none = {SPLAT(total_lanes, 0)};
    return none;
}

FUNCTION additive_state additive_add(additive_state sum, total_lanes term) {
    sum.total = total_add(sum.total, term);
    return sum;
}

FUNCTION total_lanes additive_term(element_bits element, bool of_magnitudes) {
    return of_magnitudes ? total_of_magnitude(element) : total_of(element);
}

/* A tile is added up apart from the state, so the state's chain grows once for each tile. */
FUNCTION additive_state additive_absorb(additive_state sum, tile elements, bool of_magnitudes) {
    if (TOTAL_HOLDS_SMALL_INTEGERS)
        return additive_add(sum, total_of_small_sum(small_tile_sum(elements, of_magnitudes)));
    total_lanes added = additive_term(elements.at[0], of_magnitudes);
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        added = total_add(added, additive_term(elements.at[j], of_magnitudes));
    return additive_add(sum, added);
}

FUNCTION additive_state additive_merge(additive_state a, additive_state b) {
    return additive_add(a, b.total);
}

FUNCTION total_result additive_finish(additive_state sum, counts reduced) {
    (void)reduced;
    return total_finish(sum.total);
}

#endif
