/* l1: the sum of magnitudes. */
#include "values/additive.h"

#define l1_FIELDS additive_FIELDS
#define l1_state additive_state
#define l1_identity additive_identity
#define l1_merge additive_merge
#define l1_finish additive_finish

FUNCTION l1_state l1_absorb(l1_state sum, tile elements) {
    if (TOTAL_HOLDS_SMALL_INTEGERS)
        return additive_add(sum, total_of_small_sum(small_tile_sum(elements, true)));
    total_lanes added = total_of_magnitude(elements.at[0]);
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        added = total_add(added, total_of_magnitude(elements.at[j]));
    return additive_add(sum, added);
}
