/* columns: a block takes a tile of neighbouring outputs. Each thread owns one line of columns and
 * every so-many-th row; the block then merges its rows of states in shared memory. Dense rows that
 * are not whole lines are folded side by side until they are.
 * Needs: LINE states of shared memory for each thread; scratch and a second launch if rows are
 * split over blocks.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: unless neighbouring outputs are neighbours in memory. */
#include "gpu/column_thread.h"
#include "gpu/second_pass.h"

#if DIRECT

/* Each thread has whole columns, so it stores a line of results with no help from the block. */
FUNCTION void store_line(const reduce_params *params, count_type column, line_states totals) {
    long long at = kept_place(params, column).output;
#define STORE(op, number, bytes)                                                           \
    {                                                                                      \
        typedef WARP_LINE(OF(unsigned, bytes), LINE) result_line;                          \
        OF(unsigned, bytes) *output = (OF(unsigned, bytes) *)params->outputs[number] + at; \
        result_line results;                                                               \
        UNROLLED                                                                           \
        for (int j = 0; j < LINE; j++)                                                     \
            results.at[j] = op##_finish(totals.at[j].of_##op, counts_of(params));          \
        if ((unsigned long long)output % sizeof results == 0) {                            \
            warp_store((result_line *)output, results);                                    \
        } else {                                                                           \
            UNROLLED                                                                       \
            for (int j = 0; j < LINE; j++)                                                 \
                warp_store(output + j, results.at[j]);                                     \
        }                                                                                  \
    }
    OPS(STORE)
#undef STORE
}

WARP_KERNEL(columns, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(first, params.output_count, BLOCK * LINE) {
        count_type column = first + warp_thread_index() * LINE;
        if (column < (count_type)params.output_count)
            store_line(&params, column, fold_columns(&params, column, 0, 1));
    }
}

#else

FUNCTION void deliver(const reduce_params *params, count_type column, count_type part,
                      state total) {
    if (!SPLIT) {
        store_output(params, column, total);
        return;
    }
    division folded = {0, column};
    if (FOLDED)
        folded = divide(column, params->columns);
    count_type slot = folded.quotient * (count_type)params->parts.value + part;
    warp_store(partials_of(params, folded.remainder) + slot, total);
}

WARP_KERNEL(columns, BLOCK, reduce_params, params) {
    WARP_SHARED(state, table, TABLE_SLOTS(BLOCK * LINE, LINE));
    const count_type column_count = (count_type)(params.output_count * params.fold);
    const unsigned tile_width = (unsigned)params.tile_lines.value * LINE;
    const unsigned depth = (unsigned)divide(BLOCK, params.tile_lines).quotient;
    const division thread = divide(warp_thread_index(), params.tile_lines);
    /* A tile that holds a whole folded row undoes the folding as it merges. */
    const unsigned unfolds = FOLDED && tile_width == column_count ? (unsigned)params.fold : 1;
    const unsigned width = unfolds > 1 ? (unsigned)params.columns.value : tile_width;

    FOR_BLOCK_WORK(number, params.item_count * params.parts.value, 1) {
        /* Neighbouring blocks take neighbouring tiles, so that together they read whole rows. */
        division item = divide(number, params.row_tiles);
        count_type part = item.quotient;
        count_type tile_start = item.remainder * tile_width;
        count_type column = tile_start + thread.remainder * LINE;
        if (thread.quotient < depth) {
            /* Threads past the last column repeat it, and their states are never delivered. */
            column = column < column_count ? column : column_count - LINE;
            line_states totals = fold_columns(&params, column, part * depth + thread.quotient,
                                              (count_type)params.parts.value * depth);
            UNROLLED
            for (int j = 0; j < LINE; j++)
                warp_store_shared(table + TABLE_SLOTS(warp_thread_index() * LINE, LINE) + j,
                                  totals.at[j]);
        }
        shared_table_total(table, LINE, depth * unfolds, width);
        for (unsigned at = warp_thread_index(); at < width && tile_start + at < column_count;
             at += BLOCK)
            deliver(&params, tile_start + at, part,
                    warp_load_shared(table + TABLE_SLOTS(at, LINE)));
        warp_barrier();
    }
}

#endif
