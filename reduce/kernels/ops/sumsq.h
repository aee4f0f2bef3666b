/* sumsq: the sum of squares, which may overflow; l2 does not. */
#include "values/additive.h"

#define sumsq_FIELDS additive_FIELDS
#define sumsq_state additive_state
#define sumsq_identity additive_identity
#define sumsq_merge additive_merge
#define sumsq_finish additive_finish

FUNCTION sumsq_state sumsq_absorb(sumsq_state sum, tile elements) {
    if (TOTAL_HOLDS_SMALL_INTEGERS && ELEMENT_BYTES == 1)
        return additive_add(sum, CONVERT(total_lanes, byte_tile_squares(elements)));
    total_lanes added = SPLAT(total_lanes, 0);
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        total_lanes value = total_of(elements.at[j]);
        total_lanes square = total_multiply(value, value);
        added = j ? total_add(added, square) : square;
    }
    return additive_add(sum, added);
}
