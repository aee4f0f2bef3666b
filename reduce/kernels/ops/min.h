/* min: the least element, with -0 below +0; NaN if there is one. */
#include "values/extremum.h"

#define min_FIELDS extremum_FIELDS
#define min_state extremum_state
#define min_identity extremum_identity
#define min_merge extremum_merge
#define min_absorb(best, elements) extremum_absorb(best, elements, true)
#define min_finish(best, reduced) extremum_finish(best, true)
