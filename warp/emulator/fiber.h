/* GPU threads as fibers. In a round, a warp's ready lanes run in turn, each passing straight to the
 * next when it waits or exits. */
#ifndef EMULATOR_FIBER_H
#define EMULATOR_FIBER_H

#include "state.h"

enum {
    STACK_BYTES = 256 << 10,
    STACK_RESERVE_BYTES = 32 << 10 /* left for the emulator's own calls */
};

void fiber_run_round(gpu_warp *warp);
/* Puts the running lane in `state`, one of its warp's masks, and returns when it runs again. */
void fiber_wait(warp_mask *state);
/* For a fault: the fiber is never resumed. */
void fiber_leave_for_scheduler(void);

/* Frees every stack, idle or abandoned. */
void fibers_discard(emulator *device);
/* Frees them if a launch made unusually many. */
void fibers_trim(emulator *device);

#endif
