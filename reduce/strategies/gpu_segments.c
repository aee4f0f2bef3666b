#include "gpu.h"

static warp_status choose(const job *work, recipe *chosen) {
    (void)work, (void)chosen;
    return decline("has no kernel");
}

const strategy segments_strategy = {
    .info = {"segments", "declines every problem", true},
    .meets = DEMAND_SEGMENTS,
    .choose = choose,
};
