/* all: whether no element is zero. */
#include "values/magnitude.h"

#define all_FIELDS(FIELD, op) FIELD(op, unsigned_word, least)
STATE(all);

FUNCTION all_state all_identity(void) {
    all_state none = {SPLAT(unsigned_word, 1)};
    return none;
}

FUNCTION all_state all_merge(all_state a, all_state b) {
    a.least = SMALLER(a.least, b.least);
    return a;
}

FUNCTION all_state all_absorb(all_state state, tile elements) {
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        all_state added = {significant_bits(elements.at[j])};
        state = all_merge(state, added);
    }
    return state;
}

FUNCTION truth_bits all_finish(all_state state, counts reduced) {
    (void)reduced;
    return truth_of(state.least);
}
