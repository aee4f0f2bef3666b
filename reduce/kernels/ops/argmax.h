/* argmax: the position of the first NaN, or else of the first largest element. */
#include "values/leader.h"

#define argmax_FIELDS leader_FIELDS
#define argmax_state leader_state
#define argmax_identity leader_identity
#define argmax_merge leader_merge
#define argmax_finish leader_finish
#define argmax_absorb(leader, elements) leader_absorb(leader, elements, false)
