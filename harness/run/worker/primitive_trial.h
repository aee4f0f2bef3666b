#ifndef HARNESS_PRIMITIVE_TRIAL_H
#define HARNESS_PRIMITIVE_TRIAL_H

#include "run/worker/task.h"

/* What trial_run does for reductions. The row's time is the latency of one call. */
warp_status primitive_trial_run(testbed *bed, task *job);

#endif
