/* segments: each warp walks an equal share of the rows and elements, with a row in each lane and
 * the next tile and offsets in flight. The last block to finish joins the rows that cross blocks.
 * Needs: a tile of shared memory for each warp; a summary of scratch for each block, and a counter.
 * Order: fixed by the plan and the offsets, so runs repeat bit for bit.
 * Loses: to the plain strategies on rows of one length, by the search and the offsets' traffic. */
#include "gpu/block.h"
#include "segments/path.h"

/* Before a loop whose body is too long to repeat. */
#ifdef WARP_EMULATED_LANES
#define ROLLED_LOOP
#else
#define ROLLED_LOOP _Pragma("unroll 1")
#endif

enum { PREFETCHED_BYTES = PREFETCH == 8 ? 32 : 64 };

/* Asks for memory to be brought to the last-level cache, which holds no register meanwhile. */
FUNCTION void prefetch(const void *address) {
#if defined(__CUDACC__) && !defined(__HIP__)
    if (PREFETCH > 1)
        asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
    (void)address;
}

FUNCTION void store_row(const reduce_params *params, extent row, extent length, state total) {
#define STORE(op, number, bytes)                                     \
    warp_store((OF(unsigned, bytes) *)params->outputs[number] + row, \
               GIVES_POSITIONS(number) && length == 0                \
                   ? (OF(unsigned, bytes)) - 1                       \
                   : op##_finish(total.of_##op, counts_of_row(params, length)));
    OPS(STORE)
#undef STORE
}

#include "gpu/segments_search.h"
#include "gpu/segments_tile.h"
#include "segments/summary.h"

enum { WARPS = BLOCK / WARP_LANES, ROWS_AHEAD = BATCHES_AHEAD * WARP_LANES };

/* A batch is a row for each lane. These are where this lane's rows end, in several batches. */
typedef struct row_ends {
    extent at[BATCHES_AHEAD];
} row_ends;

/* Rows outside the share come out empty. */
FUNCTION row_ends load_row_ends(const reduce_params *params, share own, extent first_row) {
    const extent last = own.end.row + (own.end.row < (extent)params->output_count);
    const extent following = first_row + (extent)warp_lane_index() + 1;
    row_ends ends;
    UNROLLED
    for (int i = 0; i < BATCHES_AHEAD; i++)
        ends.at[i] = warp_load_readonly(
            offset_address(params, clamped(following + i * WARP_LANES, own.begin.row, last)));
    return ends;
}

/* Gives each lane the share's part of its row, which is the elements `begin` to `end` - 1. */
FUNCTION state fold_batch(const reduce_params *params, tile_reader *reader, share own, extent begin,
                          extent end) {
    const extent from = clamped(begin, own.begin.element, own.end.element);
    const extent to = clamped(end, from, own.end.element);
    state folded = identity();
    for (;;) {
        const extent staged = reader->next - TILE;
        folded = fold_staged(folded, reader->staged, (int)clamped(from - staged, 0, TILE),
                             (int)clamped(to - staged, 0, TILE), staged - begin);
        if (!warp_ballot(to > reader->next))
            return folded;
        element_line lines[UNROLL] = {{{0}}};
        load_next_tile(params, reader, lines);
        prefetch_next_tile(params, reader, TILE);
        const warp_mask covering = warp_ballot(from <= reader->next && reader->next + TILE <= to);
        if (covering) {
            const unsigned owner = warp_lowest_lane(covering);
            const state tiles = fold_whole_tiles(
                params, reader, lines, warp_broadcast(begin, owner), warp_broadcast(to, owner));
            if (warp_lane_index() == owner)
                folded = merge(folded, tiles);
        }
        stage_next_tile(params, reader, lines);
    }
}

/* Stores a row, unless it is the first or the last of the share and may go on outside it. */
FUNCTION void deliver_row(const reduce_params *params, share own, summary *left, extent row,
                          extent length, state folded) {
    if (row > own.begin.row && row < own.end.row) {
        store_row(params, row, length, folded);
    } else if (row == own.end.row) {
        warp_store_shared(&left->tail, folded);
    } else if (row == own.begin.row) {
        warp_store_shared(&left->head, folded);
        warp_store_shared(&left->row, row);
        warp_store_shared(&left->length, length);
    }
}

/* The whole warp calls. Its summary goes to `left`, in shared memory. */
FUNCTION void fold_share(const reduce_params *params, share own, element_bits *staged,
                         summary *left) {
    const unsigned lane = warp_lane_index();
    tile_reader reader = start_reading(params, own, staged);
    /* Batches start on a multiple of the lanes, so that their results fill whole sectors. */
    extent first_row = own.begin.row & -WARP_LANES;
    extent batch_end = own.begin.row_begin;
    if (lane == 0)
        warp_store_shared(left, empty_summary());
    warp_sync();

    do {
        row_ends ends = load_row_ends(params, own, first_row);
        prefetch(offset_address(
            params,
            clamped(first_row + ROWS_AHEAD + ((extent)lane + 1) * BATCHES_AHEAD, 0, own.end.row)));
        const extent last_row = clamped(first_row + ROWS_AHEAD - 1, 0, own.end.row);
        ROLLED_LOOP
        do {
            const extent end = inside_input(params, ends.at[0]);
            UNROLLED
            for (int i = 1; i < BATCHES_AHEAD; i++)
                ends.at[i - 1] = ends.at[i];
            const extent end_below = warp_shuffle_up(end, 1);
            const extent begin = lane == 0 ? batch_end : end_below;
            batch_end = warp_broadcast(end, WARP_LANES - 1);
            const state folded = fold_batch(params, &reader, own, begin, end);
            deliver_row(params, own, left, first_row + (extent)lane, end - begin, folded);
            first_row += WARP_LANES;
        } while (warp_ballot(first_row <= last_row));
    } while (warp_ballot(first_row <= own.end.row));
}

/* Lane 0 gets the summary of the first `lanes`, a power of two. The whole warp calls. */
FUNCTION summary join_lanes(const reduce_params *params, summary own, unsigned lanes) {
    ROLLED_LOOP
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
    ROLLED_LOOP
    for (unsigned at = first; at < first + each && at < blocks; at++)
        own = append(params, own, warp_load((const summary *)params->partials + at));
    own = join_lanes(params, own, WARP_LANES);
    if (warp_lane_index() == 0)
        warp_store_shared(table + warp_thread_index() / WARP_LANES, own);
    return join_warps(params, table);
}

/* Leaves thread 0's summary for the last block, and tells every thread whether this is it. */
FUNCTION bool hand_over(const reduce_params *params, summary own) {
    WARP_SHARED(unsigned, is_last, 1);
    if (warp_thread_index() == 0) {
        warp_store((summary *)params->partials + warp_block_index(), own);
        const bool last = warp_atomic_arrive(params->arrivals) == warp_grid_blocks() - 1;
        if (last)
            warp_store(params->arrivals, 0u);
        warp_store_shared(is_last, (unsigned)last);
    }
    warp_barrier();
    return warp_load_shared(is_last);
}

WARP_KERNEL(segments, BLOCK, reduce_params, params) {
    WARP_SHARED(element_line, tiles, WARPS * STAGED_LINES);
    WARP_SHARED(summary, table, WARPS);
    const unsigned warp = warp_broadcast(warp_thread_index() / WARP_LANES, 0);
    const share own = find_share(&params, warp_block_index() * WARPS + warp);
    fold_share(&params, own, (element_bits *)(tiles + warp * STAGED_LINES), table + warp);
    summary joined = join_warps(&params, table);
    if (warp_grid_blocks() > 1) {
        if (!hand_over(&params, joined))
            WARP_TERMINATE();
        joined = join_blocks(&params, table);
    }
    if (warp_thread_index() == 0)
        store_first_row(&params, joined);
}
