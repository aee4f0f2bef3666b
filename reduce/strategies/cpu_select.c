#include "cpu.h"

static warp_status choose(const job *work, recipe *chosen) {
    (void)work, (void)chosen;
    return decline("has no kernel");
}

const strategy simd_select_strategy = {
    .info = {"simd_select", "declines every problem", false},
    .meets = DEMAND_SELECTION,
    .choose = choose,
};
