#include "gpu.h"

static warp_status choose(const job *work, recipe *chosen) {
    (void)work, (void)chosen;
    return decline("has no kernel");
}

const strategy tree_strategy = {
    .info = {"tree", "declines every problem", true},
    .meets = DEMAND_FIXED_ORDER,
    .choose = choose,
};
