#include "cpu.h"

static warp_status choose(const job *work, recipe *chosen) {
    (void)work, (void)chosen;
    return decline("has no kernel");
}

const strategy simd_segments_strategy = {
    .info = {"simd_segments", "declines every problem", false},
    .meets = DEMAND_SEGMENTS,
    .choose = choose,
};
