/* The highest rank so far: the state of min and max. */
#ifndef REDUCE_EXTREMUM_H
#define REDUCE_EXTREMUM_H

#include "values/rank.h"

#define CONVERSION element_to_result
#define FROM ELEMENT
#define TO ELEMENT_RESULT
#include "values/convert.h"

typedef OF(ELEMENT_RESULT, bits) extremum_result;

#define extremum_FIELDS(FIELD, op) FIELD(op, rank_lanes, rank)
STATE(extremum);

FUNCTION extremum_state extremum_identity(void) {
    extremum_state none = {RANK_LOWEST};
    return none;
}

FUNCTION extremum_state extremum_merge(extremum_state a, extremum_state b) {
    a.rank = rank_higher(a.rank, b.rank);
    return a;
}

FUNCTION extremum_state extremum_absorb(extremum_state best, tile elements, bool reversed) {
    extremum_state added = {tile_rank(elements, reversed)};
    return extremum_merge(best, added);
}

FUNCTION extremum_result extremum_finish(extremum_state best, bool reversed) {
    element_bits element = rank_element(best.rank, reversed);
#if OF(ELEMENT_RESULT, ID) == OF(ELEMENT, ID)
    return OF(ELEMENT, canonical)(element);
#else
    return OF(ELEMENT_RESULT, encode)(element_to_result(OF(ELEMENT, decode)(element)));
#endif
}

#endif
