/* The thread step of columns: folding some rows of one line of neighbouring columns. */
#include "gpu/thread.h"

typedef struct line_states {
    state at[LINE];
} line_states;

FUNCTION element_line load_unaligned(const element_bits *start) {
    element_line line = {{0}};
    UNROLLED
    for (int j = 0; j < LINE; j++)
        line.at[j / WORD_ELEMENTS] |= (packed_word)warp_load(start + j)
                                      << 8 * ELEMENT_BYTES * (j % WORD_ELEMENTS);
    return line;
}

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
        for (int i = 0; i < rows; i++)
            lines[i] = load_unaligned(top + row_offset(params, row + i * step));
    }
    element_bits unpacked[UNROLL][LINE];
    UNROLLED
    for (int i = 0; i < rows; i++)
        unpack(lines[i].at, LINE, unpacked[i]);
    UNROLLED
    for (int j = 0; j < LINE; j++) {
        element_bits elements[UNROLL];
        UNROLLED
        for (int i = 0; i < rows; i++)
            elements[i] = unpacked[i][j];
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
