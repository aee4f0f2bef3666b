/* any: whether some element is not zero. */
#include "values/magnitude.h"

#define any_FIELDS(FIELD, op) FIELD(op, unsigned_word, seen)
STATE(any);

FUNCTION any_state any_identity(void) {
    any_state none = {SPLAT(unsigned_word, 0)};
    return none;
}

FUNCTION any_state any_absorb(any_state state, tile elements) {
    element_bits joined = elements.at[0];
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        joined |= elements.at[j];
    state.seen |= significant_bits(joined);
    return state;
}

FUNCTION any_state any_merge(any_state a, any_state b) {
    a.seen |= b.seen;
    return a;
}

FUNCTION truth_bits any_finish(any_state state, counts reduced) {
    (void)reduced;
    return truth_of(state.seen);
}
