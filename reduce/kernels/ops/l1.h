/* l1: the sum of magnitudes. */
#include "values/additive.h"

#define l1_FIELDS additive_FIELDS
#define l1_state additive_state
#define l1_identity additive_identity
#define l1_merge additive_merge
#define l1_finish additive_finish
#define l1_absorb(sum, elements) additive_absorb(sum, elements, true)
