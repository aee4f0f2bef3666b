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

FUNCTION additive_state additive_merge(additive_state a, additive_state b) {
    return additive_add(a, b.total);
}

FUNCTION total_result additive_finish(additive_state sum, counts reduced) {
    (void)reduced;
    return total_finish(sum.total);
}

#endif
