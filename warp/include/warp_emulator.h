/* Controls and counters of emu32 and emu64. Other devices answer UNSUPPORTED_FEATURE. */
#ifndef WARP_EMULATOR_H
#define WARP_EMULATOR_H

#include <warp_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Sums over launches. A request is one instruction of one warp; a sector is 32 bytes. */
#define WARP_COUNTERS(X)                                                 \
    X(launches)                                                          \
    X(blocks)                                                            \
    X(load_bytes)   /* what threads asked of global memory */            \
    X(load_sectors) /* the distinct sectors of each request, added up */ \
    X(store_bytes)                                                       \
    X(store_sectors)                                                     \
    X(loads_1_byte) /* threads' global loads, by width */                \
    X(loads_2_bytes)                                                     \
    X(loads_4_bytes)                                                     \
    X(loads_8_bytes)                                                     \
    X(loads_16_bytes)                                                    \
    X(shared_requests)                                                   \
    X(bank_conflicts) /* extra passes that shared requests needed */     \
    X(shuffles)       /* 32-bit lane exchanges, for each warp */         \
    X(barriers)       /* for each block */                               \
    X(atomics)

typedef struct warp_counters {
#define WARP_FIELD(name) uint64_t name;
    WARP_COUNTERS(WARP_FIELD)
#undef WARP_FIELD
} warp_counters;

/* Gives the counters and sets them to zero. */
warp_status warp_emulator_take_counters(warp_device *device, warp_counters *counters);
/* Seeds the order in which blocks and warps run. It differs from one launch to the next. */
warp_status warp_emulator_set_seed(warp_device *device, uint64_t seed);
/* A launch is hung after this many basic blocks in which no thread exits or reaches new memory.
 * The default, 2^30, takes some seconds. */
warp_status warp_emulator_set_patience(warp_device *device, uint64_t steps);
/* Shrinks the device, so that small inputs reach the paths of large ones. Call before planning. */
warp_status warp_emulator_shrink(warp_device *device, uint32_t processors,
                                 uint32_t max_grid_blocks);
/* Later launches run these blocks only; a negative one counts from the end, and a count of 0
 * restores all. Untouched pages of an allocation cost no memory, so inputs may be huge. */
warp_status warp_emulator_choose_blocks(warp_device *device, const int64_t *blocks, size_t count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
