/* Someone else's code may leave this thread flushing subnormals, or rounding another way. The
 * oracle would then make the same mistakes, and agree with it. */
#ifndef HARNESS_FLOAT_MODE_H
#define HARNESS_FLOAT_MODE_H

#include <fenv.h>

/* To follow each call of such code. */
static inline void float_mode_reset(void) {
    fesetenv(FE_DFL_ENV);
}

#endif
