/* What planning needs from a tuning. */
#ifndef REDUCE_TUNING_H
#define REDUCE_TUNING_H

#include "job.h"
#include "tuning_file.h"

/* The options that `asked->tuning` holds for this problem, which point into it. False if there are
 * none, or if the caller has made choices of its own. */
bool tuning_find(warp_device *device, const reduce_problem *problem, const reduce_options *asked,
                 reduce_options *tuned);
/* What entries call this problem. */
void tuning_name_problem(const job *work, char text[TUNING_LINE_BYTES]);

#endif
