/* absmax: the largest magnitude. That of a signed integer is unsigned, so the lowest one fits. */
#include "values/magnitude.h"

#define CONVERSION magnitude_to_result
#define FROM MAGNITUDE
#define TO MAGNITUDE_RESULT
#include "values/convert.h"

#define absmax_FIELDS(FIELD, op) FIELD(op, unsigned_word, largest)
STATE(absmax);

FUNCTION absmax_state absmax_identity(void) {
    absmax_state none = {SPLAT(unsigned_word, 0)};
    return none;
}

FUNCTION absmax_state absmax_merge(absmax_state a, absmax_state b) {
    a.largest = LARGER(a.largest, b.largest);
    return a;
}

FUNCTION absmax_state absmax_absorb(absmax_state state, tile elements) {
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        absmax_state added = {magnitude_of(elements.at[j])};
        state = absmax_merge(state, added);
    }
    return state;
}

FUNCTION OF(MAGNITUDE_RESULT, bits) absmax_finish(absmax_state state, counts reduced) {
    (void)reduced;
    element_bits largest = CONVERT(element_bits, state.largest);
#if OF(MAGNITUDE_RESULT, ID) == OF(MAGNITUDE, ID)
    return OF(MAGNITUDE, canonical)(largest);
#else
    return OF(MAGNITUDE_RESULT, encode)(magnitude_to_result(OF(MAGNITUDE, decode)(largest)));
#endif
}
