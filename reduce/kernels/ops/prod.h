/* prod: the product. */
#include "values/total.h"

#define prod_FIELDS(FIELD, op) FIELD(op, total_lanes, product)
STATE(prod);

FUNCTION prod_state prod_identity(void) {
    prod_state none = {SPLAT(total_lanes, 1)};
    return none;
}

FUNCTION prod_state prod_merge(prod_state a, prod_state b) {
    a.product = total_multiply(a.product, b.product);
    return a;
}

FUNCTION prod_state prod_absorb(prod_state state, tile elements) {
    prod_state added = {total_of(elements.at[0])};
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        added.product = total_multiply(added.product, total_of(elements.at[j]));
    return prod_merge(state, added);
}

FUNCTION total_result prod_finish(prod_state state, counts reduced) {
    (void)reduced;
    return total_finish(state.product);
}
