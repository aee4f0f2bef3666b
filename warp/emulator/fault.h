/* Abandoning a launch, and saying why. */
#ifndef EMULATOR_FAULT_H
#define EMULATOR_FAULT_H

#include "state.h"

/* Blames `lanes` of `warp`, at the instruction of the lowest. `other`, if not NULL, is the second
 * party's instruction, whose place ends the message. */
_Noreturn void fault_lanes(const gpu_warp *warp, warp_mask lanes, const instruction *other,
                           const char *format, ...) __attribute__((format(printf, 4, 5)));
/* Blames the running thread. */
#define FAULT_WITH(other, ...) \
    fault_lanes(running.thread->warp, lane_bit(running.thread->lane), other, __VA_ARGS__)
#define FAULT(...) FAULT_WITH(NULL, __VA_ARGS__)

/* Passes on an allocator's result, unless it is NULL. */
void *or_out_of_memory(void *memory) __attribute__((returns_nonnull));

/* "lane 3" or "lanes 0-15, 20". */
typedef struct lane_list {
    char text[200];
} lane_list;
lane_list list_lanes(warp_mask lanes);

/* Turns the launch's fault into the calling thread's error message. */
warp_status fault_explain(const gpu_launch *launch);

#endif
