/* Instructions that lanes run together: the vendors' shuffles, votes and reductions. */
#ifndef EMULATOR_LANES_H
#define EMULATOR_LANES_H

#include "state.h"

/* Completes each call that all its lanes have reached. Faults if none can ever complete. */
void lanes_resolve(gpu_warp *warp);

#endif
