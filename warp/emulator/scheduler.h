/* Runs a grid. Clusters start in a shuffled order, and each runs to its end unless it spins on an
 * atomic; then others start beside it, up to as many as the device would hold at once. */
#ifndef EMULATOR_SCHEDULER_H
#define EMULATOR_SCHEDULER_H

#include "state.h"

void scheduler_run_grid(void);

#endif
