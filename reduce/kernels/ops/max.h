/* max: the largest element, with -0 below +0; NaN if there is one. */
#include "values/extremum.h"

#define max_FIELDS extremum_FIELDS
#define max_state extremum_state
#define max_identity extremum_identity
#define max_merge extremum_merge
#define max_absorb(best, elements) extremum_absorb(best, elements, false)
#define max_finish(best, reduced) extremum_finish(best, false)
