/* std: the square root of the variance, taken before the scale comes off so that it stays in range.
 */
#include "values/moments.h"

#define std_FIELDS moments_FIELDS
#define std_state moments_state
#define std_identity moments_identity
#define std_absorb moments_absorb
#define std_merge moments_merge

FUNCTION real_result std_finish(std_state moments, counts reduced) {
    return unscaled_finish(real_sqrt(moments_scaled_variance(moments, reduced)), moments.scale, 1);
}
