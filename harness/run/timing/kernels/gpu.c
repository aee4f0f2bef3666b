/* The instruments of the GPU backends. */
#include "params.h"

#include <warp.h>

typedef WARP_LINE(warp_u32, 4) line;

/* Reads tiles of GPU_READ_UNROLL lines a thread, the grid striding over them. Its loads are plain
 * ones, which displace what the caches hold; streaming ones might not.
 * Needs: a whole number of tiles. */
WARP_KERNEL(read_lines, GPU_READ_MAX_THREADS, memory_params, params) {
    const line *lines = (const line *)params.memory;
    const warp_u64 line_count = params.bytes / sizeof(line);
    const warp_u32 threads = warp_block_threads();
    const warp_u64 tile_lines = (warp_u64)threads * GPU_READ_UNROLL;
    warp_u32 total = 0;
    for (warp_u64 first = warp_block_index() * tile_lines + warp_thread_index(); first < line_count;
         first += warp_grid_blocks() * tile_lines) {
        line loaded[GPU_READ_UNROLL];
        WARP_UNROLL
        for (warp_u32 i = 0; i < GPU_READ_UNROLL; i++)
            loaded[i] = warp_load(lines + first + i * threads);
        WARP_UNROLL
        for (warp_u32 i = 0; i < GPU_READ_UNROLL; i++)
            total += loaded[i].at[0] + loaded[i].at[1] + loaded[i].at[2] + loaded[i].at[3];
    }
    if (total == READ_MARKER)
        warp_store(params.sink, total);
}

/* Spins for params.cycles. Some AMD cards count cycles in 20 bits, so it adds up short steps; and
 * each step counts as one at least, so it ends whatever the clock does. */
WARP_KERNEL(hold, 1, hold_params, params) {
    warp_u32 before = (warp_u32)warp_clock_cycles();
    for (warp_u32 spun = 0; spun < params.cycles;) {
        const warp_u32 now = (warp_u32)warp_clock_cycles();
        const warp_u32 step = (now - before) & 0xfffff;
        spun += step ? step : 1;
        before = now;
    }
}

WARP_KERNEL(empty, 1, hold_params, params) {}
