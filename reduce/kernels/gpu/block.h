/* The warp and block steps: joining the states that threads hold. */
#ifndef REDUCE_BLOCK_H
#define REDUCE_BLOCK_H

#include "gpu/thread.h"

/* Every lane of each aligned group of `lanes` gets that group's total. The whole warp calls. */
FUNCTION state butterfly(state folded, int lanes) {
    UNROLLED
    for (int distance = 1; distance < WARP_LANES; distance *= 2)
        if (distance < lanes)
            folded = merge(folded, warp_shuffle_xor(folded, distance));
    return folded;
}

/* Thread 0 gets the block's total. The whole block calls, and may call again at once. */
FUNCTION state block_total(state folded) {
    enum { WARPS = BLOCK / WARP_LANES };
    WARP_SHARED(state, warp_totals, WARPS);
    unsigned thread = warp_thread_index();
    folded = butterfly(folded, WARP_LANES);
    if (WARPS == 1)
        return folded;
    warp_barrier(); /* the previous call's totals have been read */
    if (thread % WARP_LANES == 0)
        warp_store_shared(warp_totals + thread / WARP_LANES, folded);
    warp_barrier();
    if (thread < WARP_LANES)
        folded = butterfly(warp_load_shared(warp_totals + thread % WARPS), WARPS);
    return folded;
}

/* A table in shared memory leaves a gap after every `run` states, which one thread writes, so that
 * neighbouring threads start in different banks. */
#define TABLE_SLOTS(states, run) ((run) > 1 ? (states) + (states) / (run) : (states))

/* Merges a shared table of `rows` rows, `width` states each, into its first row, by halving. The
 * whole block calls, once the table is written, and may read that row on return. */
FUNCTION void shared_table_total(state *table, unsigned run, unsigned rows, unsigned width) {
    warp_barrier();
    while (rows > 1) {
        unsigned kept = (rows + 1) / 2;
        for (unsigned at = warp_thread_index(); at < (rows - kept) * width; at += BLOCK) {
            state *upper = table + TABLE_SLOTS(at, run);
            state *lower = table + TABLE_SLOTS(at + kept * width, run);
            warp_store_shared(upper, merge(warp_load_shared(upper), warp_load_shared(lower)));
        }
        rows = kept;
        warp_barrier();
    }
}

#endif
