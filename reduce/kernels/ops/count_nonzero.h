/* count_nonzero: how many elements are not zero. A tile is counted at the element's own width. */
#include "values/magnitude.h"

#define count_nonzero_FIELDS(FIELD, op) FIELD(op, index_lanes, count)
STATE(count_nonzero);

FUNCTION count_nonzero_state count_nonzero_identity(void) {
    count_nonzero_state none = {SPLAT(index_lanes, 0)};
    return none;
}

FUNCTION count_nonzero_state count_nonzero_absorb(count_nonzero_state state, tile elements) {
    unsigned_word count = SPLAT(unsigned_word, 0);
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        unsigned_word bits = significant_bits(elements.at[j]);
        count += SMALLER(bits, SPLAT(unsigned_word, 1));
    }
    state.count += RESIZE(index_lanes, (signed_word)count);
    return state;
}

FUNCTION count_nonzero_state count_nonzero_merge(count_nonzero_state a, count_nonzero_state b) {
    a.count += b.count;
    return a;
}

FUNCTION i64_bits count_nonzero_finish(count_nonzero_state state, counts reduced) {
    (void)reduced;
    return i64_encode(RESIZE(i64_lanes, state.count));
}
