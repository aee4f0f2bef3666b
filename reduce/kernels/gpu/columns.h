/* columns: a block takes a tile of neighbouring outputs. Each thread owns one line of columns and
 * every so-many-th row; the block then merges its rows of states in shared memory. Rows that
 * are not whole lines are folded side by side until they are, or else loaded unaligned.
 * Needs: LINE states of shared memory for each thread; scratch and a second launch if rows are
 * split over blocks.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: unless neighbouring outputs are neighbours in memory. */
#include "gpu/column_thread.h"
#include "gpu/second_pass.h"

#if DIRECT

/* Each thread has whole columns, so it stores a line of results with no help from the block. */
FUNCTION void store_line(const reduce_params *params, line_columns line, line_states totals) {
    long long at = kept_place(params, line.first).output;
#define STORE(op, number, bytes)                                                           \
    {                                                                                      \
        typedef WARP_LINE(OF(unsigned, bytes), LINE) result_line;                          \
        OF(unsigned, bytes) *output = (OF(unsigned, bytes) *)params->outputs[number] + at; \
        result_line results;                                                               \
        UNROLLED                                                                           \
        for (int j = 0; j < LINE; j++)                                                     \
            results.at[j] = op##_finish(totals.at[j].of_##op, counts_of(params));          \
        if (!line.repeated && (unsigned long long)output % sizeof results == 0) {          \
            warp_store((result_line *)output, results);                                    \
        } else {                                                                           \
            UNROLLED                                                                       \
            for (int j = 0; j < LINE; j++)                                                 \
                if (j >= (int)line.repeated)                                               \
                    warp_store(output + j, results.at[j]);                                 \
        }                                                                                  \
    }
    OPS(STORE)
#undef STORE
}

WARP_KERNEL(columns, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(first, params.line_count, BLOCK) {
        if (first + warp_thread_index() >= (count_type)params.line_count)
            break;
        line_columns line = columns_of(&params, first + warp_thread_index());
        store_line(&params, line, fold_columns(&params, line.first, 0, 1));
    }
}

#else

/* Takes the total of one part of a folded column, or of all the columns folded onto its output. */
FUNCTION void deliver(const reduce_params *params, count_type column, count_type part,
                      state total) {
    count_type output = column, copy = 0;
    if (FOLDED) {
        division folded = divide(column, params->columns);
        count_type slab = KEPT_RANK > 1 ? folded.quotient / (count_type)params->fold : 0;
        output = slab * (count_type)params->columns.value + folded.remainder;
        copy = folded.quotient - slab * (count_type)params->fold;
    }
    if (SPLIT)
        warp_store(partials_of(params, output) + copy * (count_type)params->parts.value + part,
                   total);
    else
        store_output(params, output, total);
}

WARP_KERNEL(columns, BLOCK, reduce_params, params) {
    WARP_SHARED(state, table, TABLE_SLOTS(BLOCK * LINE, LINE));
    const count_type line_count = (count_type)params.line_count;
    const unsigned tile_lines = (unsigned)params.tile_lines.value;
    const unsigned depth = (unsigned)divide(BLOCK, params.tile_lines).quotient;
    const division thread = divide(warp_thread_index(), params.tile_lines);
    /* A tile that holds a whole folded row undoes the folding as it merges. */
    const unsigned unfolds =
        FOLDED && tile_lines == params.span_lines.value ? (unsigned)params.fold : 1;
    const unsigned width = unfolds > 1 ? (unsigned)params.columns.value : tile_lines * LINE;

    FOR_BLOCK_WORK(number, params.item_count * params.parts.value, 1) {
        /* Neighbouring blocks take neighbouring tiles, so that together they read whole rows. */
        division item = divide(number, params.row_tiles);
        count_type part = item.quotient;
        count_type tile_start = item.remainder * tile_lines;
        if (thread.quotient < depth) {
            /* Threads past the last line repeat it, and their states are never delivered. */
            count_type line = SMALLER(tile_start + thread.remainder, line_count - 1);
            count_type column = columns_of(&params, line).first;
            line_states totals = LENGTH
                                     ? fold_columns(&params, column, 0, 1)
                                     : fold_columns(&params, column, part * depth + thread.quotient,
                                                    (count_type)params.parts.value * depth);
            UNROLLED
            for (int j = 0; j < LINE; j++)
                warp_store_shared(table + TABLE_SLOTS(warp_thread_index() * LINE, LINE) + j,
                                  totals.at[j]);
        }
        shared_table_total(table, LINE, depth * unfolds, width);
        for (unsigned at = warp_thread_index(); at < width && tile_start + at / LINE < line_count;
             at += BLOCK) {
            line_columns line = columns_of(&params, tile_start + at / LINE);
            if (at % LINE >= line.repeated)
                deliver(&params, line.first + at % LINE, part,
                        warp_load_shared(table + TABLE_SLOTS(at, LINE)));
        }
        warp_barrier();
    }
}

#endif
