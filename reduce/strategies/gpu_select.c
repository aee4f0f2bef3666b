#include "gpu.h"

static warp_status choose(const job *work, recipe *chosen) {
    (void)work, (void)chosen;
    return decline("has no kernel");
}

const strategy select_strategy = {
    .info = {"select", "declines every problem", true},
    .meets = DEMAND_SELECTION,
    .choose = choose,
};
