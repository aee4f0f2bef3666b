/* The thread step of columns: folding some rows of one line of neighbouring columns. */
#include "gpu/unaligned.h"

/* Rows that a thread loads at once: all of them, where they are few enough to be a constant. */
enum { BATCH_ROWS = LENGTH ? LENGTH : UNROLL };

typedef struct line_states {
    state at[LINE];
} line_states;

/* A RAGGED row is not whole lines, so its last line steps back over columns of the one before. */
typedef struct line_columns {
    count_type first;
    unsigned repeated;
} line_columns;

FUNCTION line_columns columns_of(const reduce_params *params, count_type line) {
    line_columns found = {line * LINE, 0};
    if (RAGGED) {
        const count_type width = (count_type)params->columns.value;
        division row = {0, line};
        if (KEPT_RANK > 1)
            row = divide(line, params->span_lines);
        count_type end = (row.remainder + 1) * LINE;
        found.repeated = end > width ? (unsigned)(end - width) : 0;
        found.first = row.quotient * width + row.remainder * LINE - found.repeated;
    }
    return found;
}

/* Where a column starts, and its number within a folded row. */
typedef struct column_place {
    long long top;
    count_type in_row;
} column_place;

FUNCTION column_place find_column(const reduce_params *params, count_type column) {
    division row = {0, column};
    if (FOLDED && KEPT_RANK > 1) {
        row = divide(column / LINE, params->span_lines);
        row.remainder *= LINE;
        column = row.quotient * (count_type)params->columns.value;
    }
    column_place found = {kept_place(params, column).input, row.remainder};
    found.top += FOLDED && KEPT_RANK > 1 ? row.remainder : 0;
    return found;
}

/* The position of a folded row's element in a folded column. */
FUNCTION index_lanes position_of(const reduce_params *params, count_type row, count_type column) {
    if (!FOLDED)
        return (index_lanes)row;
    return (index_lanes)(row * (count_type)fold_of(params) +
                         divide(column, params->columns).quotient);
}

/* Loads rows `row`, `row + step`, ...; in place of any past the last, `row` again. */
FUNCTION void load_rows(const reduce_params *params, long long top, count_type row, count_type step,
                        element_line *lines) {
    long long offsets[BATCH_ROWS];
    UNROLLED
    for (int i = 0; i < BATCH_ROWS; i++) {
        bool exists = LENGTH || row + i * step < (count_type)params->folded_rows;
        offsets[i] = top + row_offset(params, exists ? row + i * step : row);
    }
    if (LINE > 1 && (RAGGED || !params->aligned)) {
        load_unaligned(params, offsets, BATCH_ROWS, lines);
        return;
    }
    UNROLLED
    for (int i = 0; i < BATCH_ROWS; i++)
        lines[i] = warp_load_readonly((const element_line *)(input_of(params) + offsets[i]));
}

/* Absorbs `rows` rows, `step` apart, into level 0 of each column's cascade. */
FUNCTION void absorb_rows(const reduce_params *params, state *levels, const element_line *lines,
                          count_type column, count_type row, int rows, count_type step) {
    element_bits unpacked[BATCH_ROWS][LINE];
    UNROLLED
    for (int i = 0; i < rows; i++)
        unpack(lines[i].at, LINE, unpacked[i]);
    UNROLLED
    for (int j = 0; j < LINE; j++) {
        element_bits elements[BATCH_ROWS];
        UNROLLED
        for (int i = 0; i < rows; i++)
            elements[i] = unpacked[i][j];
        index_lanes first = position_of(params, row, column + j);
        levels[j] = absorb(levels[j], spaced_tile(elements, rows, first, step * fold_of(params)));
    }
}

/* The rows after the last whole folded one. */
FUNCTION void absorb_leftovers(const reduce_params *params, state *levels, column_place column) {
    count_type row = (count_type)params->folded_rows;
    const element_bits *start = input_of(params) + column.top + row_offset(params, row);
    UNROLLED
    for (int j = 0; j < LINE; j++) {
        if (column.in_row + j >= params->leftover_rows * params->columns.value)
            break;
        element_bits element = warp_load(start + j);
        index_lanes position = position_of(params, row, column.in_row + j);
        levels[j] = absorb(levels[j], spaced_tile(&element, 1, position, 0));
    }
}

/* Folds rows first, first + step, ... of the line of columns that starts at `column`. */
FUNCTION line_states fold_columns(const reduce_params *params, count_type column, count_type first,
                                  count_type step) {
    const count_type rows = LENGTH ? LENGTH : (count_type)params->folded_rows;
    state levels[LEVELS * LINE];
    UNROLLED
    for (int j = 0; j < LINE; j++)
        cascade_start(levels + j, LINE);

    const column_place place = find_column(params, column);
    element_line lines[BATCH_ROWS];
    count_type row = first;
    for (count_type steps = 1; row < rows; steps++) {
        load_rows(params, place.top, row, step, lines);
        if (row + (BATCH_ROWS - 1) * step >= rows)
            break;
        absorb_rows(params, levels, lines, place.in_row, row, BATCH_ROWS, step);
        row += BATCH_ROWS * step;
        UNROLLED
        for (int j = 0; j < LINE; j++)
            cascade_carry(levels + j, LINE, steps);
    }
    /* The lines of a partial batch move up in turn, since registers cannot be indexed. */
    WARP_NO_UNROLL
    for (; BATCH_ROWS > 1 && row < rows; row += step) {
        absorb_rows(params, levels, lines, place.in_row, row, 1, step);
        UNROLLED
        for (int i = 0; i < BATCH_ROWS - 2; i++)
            lines[i] = lines[i + 1];
    }
    if (FOLDED && row == rows)
        absorb_leftovers(params, levels, place);

    line_states totals;
    UNROLLED
    for (int j = 0; j < LINE; j++)
        totals.at[j] = cascade_total(levels + j, LINE);
    return totals;
}
