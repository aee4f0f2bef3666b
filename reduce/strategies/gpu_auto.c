/* Which GPU strategy `auto` picks. */
#include "gpu.h"

enum { WARP_ROUNDS = 8, WARP_WAVES = 3 };

/* Rows of several whole lines need no staging, and their even pitch would collide in the banks. */
static bool staging_pays(const job *work) {
    recipe unused = {0};
    if (short_rows_strategy.choose(work, &unused) != WARP_OK)
        return false;
    int64_t row_bytes = work->shape.reduced.count * work->element_bytes;
    return row_bytes % LINE_BYTES || row_bytes < 4 * (int64_t)LINE_BYTES;
}

static const strategy *for_long_rows(const job *work) {
    int64_t rows = work->shape.kept.count,
            row_bytes = work->shape.reduced.count * work->element_bytes;
    recipe spread = {0};
    if (row_bytes <= ONE_BLOCK_BYTES || single_pass_strategy.choose(work, &spread) != WARP_OK ||
        spread.sizes.parts == 1)
        return &warp_shared_strategy;
    if (row_bytes <= ONE_CLUSTER_BYTES &&
        rows * MAX_CLUSTER <= 2 * (int64_t)work->hardware->processors &&
        warp_device_supports(work->device, WARP_FEATURE_CLUSTERS))
        return &cluster_strategy;
    return &single_pass_strategy;
}

const strategy *gpu_preferred_strategy(const job *work) {
    if (layout_prefers_columns(&work->shape))
        return &columns_strategy;
    if (staging_pays(work))
        return &short_rows_strategy;

    recipe loads = {0};
    int64_t lines = rows_choose_loads(work, &loads);
    int64_t busy_threads = lines / loads.sizes.unroll, lanes = work->hardware->warp_lanes;
    bool warps_fill_device =
        work->shape.kept.count >= WARP_WAVES * gpu_resident_threads(work) / lanes;
    if (busy_threads <= 1)
        return &serial_strategy;
    if (busy_threads < 2 * lanes || (busy_threads <= WARP_ROUNDS * lanes && warps_fill_device))
        return &warp_xor_strategy;
    return for_long_rows(work);
}
