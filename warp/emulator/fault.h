/* Abandoning a launch, and saying why. */
#ifndef EMULATOR_FAULT_H
#define EMULATOR_FAULT_H

#include "state.h"

/* These never return. They are not declared so, since AddressSanitizer would then try to unwind a
 * fiber's stack; the macros tell the compiler instead. */
void raise_fault(const gpu_warp *warp, warp_mask lanes, const instruction *other,
                 const char *format, ...) __attribute__((format(printf, 4, 5)));
void raise_out_of_memory(void);

/* Blames `lanes` of `warp`, at the instruction of the lowest. `other`, if not NULL, is the second
 * party's instruction, whose place ends the message. */
#define FAULT_LANES(warp, lanes, other, ...) \
    (raise_fault(warp, lanes, other, __VA_ARGS__), __builtin_unreachable())
/* Blames the running thread. */
#define FAULT_WITH(other, ...) \
    FAULT_LANES(running.thread->warp, lane_bit(running.thread->lane), other, __VA_ARGS__)
#define FAULT(...) FAULT_WITH(NULL, __VA_ARGS__)

static inline void *or_out_of_memory(void *memory) {
    if (!memory) {
        raise_out_of_memory();
        __builtin_unreachable();
    }
    return memory;
}

/* "lane 3" or "lanes 0-15, 20". */
typedef struct lane_list {
    char text[200];
} lane_list;
lane_list list_lanes(warp_mask lanes);

/* Turns the launch's fault into the calling thread's error message. */
warp_status fault_explain(const gpu_launch *launch);

#endif
