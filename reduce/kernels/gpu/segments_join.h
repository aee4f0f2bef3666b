/* Joining the summaries of warps, and then of blocks, in a tree that keeps their order. */
#include "gpu/arrival.h"
#include "gpu/segments_store.h"

#include "segments/summary.h"

enum { WARPS = BLOCK / WARP_LANES };

/* Lane 0 gets the summary of the first `lanes`, a power of two. The whole warp calls. */
FUNCTION summary join_lanes(const reduce_params *params, summary own, unsigned lanes) {
    WARP_NO_UNROLL
    for (unsigned distance = 1; distance < lanes; distance *= 2) {
        const summary after = warp_shuffle_down(own, distance);
        if (warp_lane_index() < lanes && (warp_lane_index() & (2 * distance - 1)) == 0)
            own = append(params, own, after);
    }
    return own;
}

/* Thread 0 gets the summary of a table with one for each warp. The whole block calls. */
FUNCTION summary join_warps(const reduce_params *params, const summary *table) {
    warp_barrier();
    if (warp_thread_index() >= WARP_LANES)
        return empty_summary();
    return join_lanes(params, warp_load_shared(table + warp_thread_index() % WARPS), WARPS);
}

/* The same for the summaries of all blocks. */
FUNCTION summary join_blocks(const reduce_params *params, summary *table) {
    const unsigned blocks = warp_grid_blocks(), each = (blocks + BLOCK - 1) / BLOCK;
    const unsigned first = warp_thread_index() * each;
    summary own = empty_summary();
    WARP_NO_UNROLL
    for (unsigned at = first; at < first + each && at < blocks; at++)
        own = append(params, own, warp_load((const summary *)params->partials + at));
    own = join_lanes(params, own, WARP_LANES);
    if (warp_lane_index() == 0)
        warp_store_shared(table + warp_thread_index() / WARP_LANES, own);
    return join_warps(params, table);
}

/* Leaves thread 0's summary for the last block, and tells every thread whether this is it. */
FUNCTION bool hand_over(const reduce_params *params, summary own) {
    if (warp_thread_index() == 0)
        warp_store((summary *)params->partials + warp_block_index(), own);
    return block_arrives_last(params->arrivals, warp_grid_blocks());
}
