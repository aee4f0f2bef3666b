/* sum: a tile is added up apart from the state, so the state's chain grows once for each tile. */
#include "values/additive.h"

#define sum_FIELDS additive_FIELDS
#define sum_state additive_state
#define sum_identity additive_identity
#define sum_merge additive_merge
#define sum_finish additive_finish

FUNCTION sum_state sum_absorb(sum_state sum, tile elements) {
    if (TOTAL_HOLDS_SMALL_INTEGERS)
        return additive_add(sum, total_of_small_sum(small_tile_sum(elements, false)));
    total_lanes added = total_of(elements.at[0]);
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        added = total_add(added, total_of(elements.at[j]));
    return additive_add(sum, added);
}
