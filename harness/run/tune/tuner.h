/* Tunes one case in a worker: the search, with real plans, checks and times. */
#ifndef HARNESS_TUNER_H
#define HARNESS_TUNER_H

#include "run/worker/task.h"

/* Concludes the row of `job`, which is not yet planned. A search's row is the winner's, with:
 *   "tuning"    a tuning file's text that holds the winner alone, unless there is none
 *   "note"      the outcome, for people
 *   "rejected"  the rows of the candidates that went wrong
 * Fails only if the device is lost. */
warp_status tuner_run(testbed *bed, task *job, size_t budget, size_t compile_threads);

#endif
