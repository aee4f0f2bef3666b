/* argmin: the position of the first NaN, or else of the first least element. */
#include "values/leader.h"

#define argmin_FIELDS leader_FIELDS
#define argmin_state leader_state
#define argmin_identity leader_identity
#define argmin_merge leader_merge
#define argmin_finish leader_finish
#define argmin_absorb(leader, elements) leader_absorb(leader, elements, true)
