/* segments: each warp walks an equal share of the rows and elements, a tile at a time and with a
 * row in each lane. The last block to finish joins the rows that cross blocks.
 * Needs: a tile of shared memory for each warp; a summary of scratch for each block, and a counter.
 * Order: fixed by the plan and the offsets, so runs repeat bit for bit.
 * Loses: to the plain strategies on rows of one length, by the search and the offsets' traffic. */
#include "gpu/block.h"
#include "segments/path.h"

#include "gpu/segments_join.h"
#include "gpu/segments_search.h"
#include "gpu/segments_staged.h"

enum { ROWS_AHEAD = BATCHES_AHEAD * WARP_LANES };

/* A batch is a row for each lane. These are where this lane's rows end, in several batches. */
typedef struct row_ends {
    extent at[BATCHES_AHEAD];
} row_ends;

/* Rows outside the share come out empty. The offsets that follow are prefetched. */
FUNCTION row_ends load_row_ends(const reduce_params *params, share own, extent first_row) {
    const extent last = own.end.row + (own.end.row < (extent)params->output_count);
    const extent following = first_row + (extent)warp_lane_index() + 1;
    row_ends ends;
    UNROLLED
    for (int i = 0; i < BATCHES_AHEAD; i++)
        ends.at[i] = warp_load_readonly(
            offset_address(params, clamped(following + i * WARP_LANES, own.begin.row, last)));
    const extent later = first_row + ROWS_AHEAD + ((extent)warp_lane_index() + 1) * BATCHES_AHEAD;
    prefetch(offset_address(params, clamped(later, 0, last)));
    return ends;
}

/* Gives each lane the share's part of its row, which is the elements `begin` to `end` - 1.
 * Here and below, a loop that all lanes leave together tests a ballot. That tells the compiler so,
 * and it then guards no shuffle against divergence. */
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
        prefetch_tile(params, reader, TILE);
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
        const extent last_row = clamped(first_row + ROWS_AHEAD - 1, 0, own.end.row);
        WARP_NO_UNROLL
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
