/* A single-pass sum of i8, with the faults that such kernels have. */
#include <warp.h>

#include "planted.h"

WARP_FUNCTION long long sum_of_thread(planted_params params) {
    long long sum = 0;
    for (warp_u64 i = warp_block_index() * PLANTED_THREADS + warp_thread_index(); i < params.length;
         i += PLANTED_BLOCKS * PLANTED_THREADS) {
        warp_u64 at = i * params.stride;
        sum += warp_load(&params.input[params.fault == INDEX_OF_32_BITS ? (warp_u32)at : at]);
        if (params.fault == ONE_ELEMENT_A_THREAD)
            break;
    }
    if (params.fault == UNUSED_READ_PAST_END)
        sum += 0 * warp_load(&params.input[params.length]);
    return sum;
}

WARP_FUNCTION void finish_if_last(planted_params params, long long block_sum) {
    long long *partial = &params.scratch->partials[warp_block_index()];
    warp_store(partial, block_sum + (params.fault == STALE_PARTIALS ? warp_load(partial) : 0));
    if (warp_atomic_arrive(&params.scratch->arrivals) != PLANTED_BLOCKS - 1)
        return;
    long long total = 0;
    for (int block = 0; block < PLANTED_BLOCKS; block++)
        total += warp_load(&params.scratch->partials[block]);
    warp_store(params.output, total);
    if (params.fault != STALE_COUNTER)
        warp_store(&params.scratch->arrivals, 0u);
}

WARP_KERNEL(planted_sum, PLANTED_THREADS, planted_params, params) {
    enum { WARPS = PLANTED_THREADS / WARP_LANES };
    WARP_SHARED(long long, warp_sums, WARPS);
    long long sum = sum_of_thread(params);
    for (int step = params.fault == FIXED_32_LANES ? 16 : WARP_LANES / 2; step > 0; step /= 2)
        sum += warp_shuffle_xor(sum, step);
    if (warp_lane_index() == 0)
        warp_store_shared(&warp_sums[warp_thread_index() / WARP_LANES], sum);
    if (params.fault != MISSING_BARRIER)
        warp_barrier();
    if (warp_thread_index() != 0)
        return;
    for (int warp = 1; warp < WARPS - (params.fault == LOST_LAST_WARP); warp++)
        sum += warp_load_shared(&warp_sums[warp]);
    finish_if_last(params, sum);
}
