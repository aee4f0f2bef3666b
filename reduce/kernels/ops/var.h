/* var: the variance, with `ddof` fewer degrees of freedom than elements. */
#include "values/moments.h"

#define var_FIELDS moments_FIELDS
#define var_state moments_state
#define var_identity moments_identity
#define var_absorb moments_absorb
#define var_merge moments_merge

FUNCTION real_result var_finish(var_state moments, counts reduced) {
    return unscaled_finish(moments_scaled_variance(moments, reduced), moments.scale, 2);
}
