/* Work to queue before and behind a subject's call. */
#include "stream_params.h"

#include <warp.h>

WARP_KERNEL(copy_bytes, COPY_THREADS, copy_params, params) {
    const warp_u64 threads = (warp_u64)warp_grid_blocks() * COPY_THREADS;
    for (warp_u64 at = (warp_u64)warp_block_index() * COPY_THREADS + warp_thread_index();
         at < params.bytes; at += threads)
        warp_store(params.to + at,
                   (unsigned char)(warp_load(params.from + at) ^ params.flipped_bits));
}

/* Each step waits for the one before. */
WARP_KERNEL(delay, 1, delay_params, params) {
    warp_u32 value = params.steps;
    for (warp_u32 step = 0; step < params.steps; step++)
        value = value * value + step;
    warp_store(params.sink, value);
}
