/* columns: a block takes a tile of neighbouring outputs. Each thread owns one line of columns and
 * every so-many-th row; the block then merges its rows of states in shared memory. Dense rows that
 * are not whole lines are folded side by side until they are.
 * Needs: LINE states of shared memory for each thread; scratch and a second launch if rows are
 * split over blocks.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: unless neighbouring outputs are neighbours in memory. */
#include "gpu/second_pass.h"

enum { LINE_STATE_ALIGNMENT = LINE * sizeof(state) % 16 ? __alignof__(state) : 16 };
typedef struct __attribute__((aligned(LINE_STATE_ALIGNMENT))) line_states {
    state at[LINE];
} line_states;

/* The position of a folded row's element in a folded column. */
FUNCTION index_lanes position_of(const reduce_params *params, count_type row, count_type column) {
    if (!FOLDED)
        return (index_lanes)row;
    return (index_lanes)(row * (count_type)fold_of(params) +
                         divide(column, params->columns).quotient);
}

/* Absorbs `rows` rows, `step` apart, into level 0 of each column's cascade. */
FUNCTION void absorb_rows(const reduce_params *params, state *levels, count_type column,
                          count_type row, int rows, count_type step) {
    const element_bits *top = input_of(params) + kept_place(params, column).input;
    element_line lines[UNROLL];
    if (LINE == 1 || params->aligned) {
        UNROLLED
        for (int i = 0; i < rows; i++)
            lines[i] = warp_load_readonly(
                (const element_line *)(top + row_offset(params, row + i * step)));
    } else {
        UNROLLED
        for (int i = 0; i < rows * LINE; i++)
            lines[i / LINE].at[i % LINE] =
                warp_load(top + row_offset(params, row + i / LINE * step) + i % LINE);
    }
    UNROLLED
    for (int j = 0; j < LINE; j++) {
        element_bits elements[UNROLL];
        UNROLLED
        for (int i = 0; i < rows; i++)
            elements[i] = lines[i].at[j];
        index_lanes first = position_of(params, row, column + j);
        levels[j] = absorb(levels[j], spaced_tile(elements, rows, first, step * fold_of(params)));
    }
}

/* The rows after the last whole folded one. */
FUNCTION void absorb_leftovers(const reduce_params *params, state *levels, count_type column) {
    count_type row = (count_type)params->folded_rows;
    const element_bits *start = input_of(params) + row_offset(params, row);
    UNROLLED
    for (int j = 0; j < LINE; j++) {
        if (column + j >= params->leftover_rows * params->columns.value)
            break;
        element_bits element = warp_load(start + column + j);
        index_lanes position = position_of(params, row, column + j);
        levels[j] = absorb(levels[j], spaced_tile(&element, 1, position, 0));
    }
}

/* Folds rows first, first + step, ... of the line of columns that starts at `column`. */
FUNCTION line_states fold_columns(const reduce_params *params, count_type column, count_type first,
                                  count_type step) {
    const count_type rows = (count_type)params->folded_rows;
    state levels[LEVELS * LINE];
    UNROLLED
    for (int j = 0; j < LINE; j++)
        cascade_start(levels + j, LINE);

    count_type row = first;
    for (count_type steps = 1; row < rows; steps++) {
        if (row + (UNROLL - 1) * step < rows) {
            absorb_rows(params, levels, column, row, UNROLL, step);
            row += UNROLL * step;
        } else {
            absorb_rows(params, levels, column, row, 1, step);
            row += step;
        }
        UNROLLED
        for (int j = 0; j < LINE; j++)
            cascade_carry(levels + j, LINE, steps);
    }
    if (FOLDED && row == rows)
        absorb_leftovers(params, levels, column);

    line_states totals;
    UNROLLED
    for (int j = 0; j < LINE; j++)
        totals.at[j] = cascade_total(levels + j, LINE);
    return totals;
}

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
    WARP_SHARED(line_states, table, BLOCK);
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
            warp_store_shared(table + warp_thread_index(),
                              fold_columns(&params, column, part * depth + thread.quotient,
                                           (count_type)params.parts.value * depth));
        }
        shared_table_total((state *)table, depth * unfolds, width);
        for (unsigned at = warp_thread_index(); at < width && tile_start + at < column_count;
             at += BLOCK)
            deliver(&params, tile_start + at, part, warp_load_shared((state *)table + at));
        warp_barrier();
    }
}
