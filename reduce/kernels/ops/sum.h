/* sum: the sum of the elements. */
#include "values/additive.h"

#define sum_FIELDS additive_FIELDS
#define sum_state additive_state
#define sum_identity additive_identity
#define sum_merge additive_merge
#define sum_finish additive_finish
#define sum_absorb(sum, elements) additive_absorb(sum, elements, false)
