#include "cpu.h"

static warp_status choose(const job *work, recipe *chosen) {
    (void)work, (void)chosen;
    return decline("has no kernel");
}

const strategy simd_tree_strategy = {
    .info = {"simd_tree", "declines every problem", false},
    .meets = DEMAND_FIXED_ORDER,
    .choose = choose,
};
