/* The short_columns walk: columns of a constant LENGTH are one tile each, so they go from load to
 * store without leaving registers. */
#include "cpu/column_tile.h"

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *states) {
    (void)part, (void)states;
    const column_tile columns = tile_of(params, item);
    const element *top = params->input;
    top += kept_place(params, columns.first_output).input;
    const element *rows[LENGTH];
    UNROLLED
    for (int i = 0; i < LENGTH; i++)
        rows[i] = top + reduced_offset(params, i);
    for (long long vector = 0; vector < columns.vectors; vector++) {
        long long column = column_of(columns, vector);
        element_bits vectors[LENGTH];
        load_rows(params, rows, LENGTH, column, vectors);
        store_outputs(params, columns.first_output + column, LANES, fold_short_row(vectors));
    }
}

FUNCTION void finish_item(const reduce_params *params, long long item, state *states) {
    (void)params, (void)item, (void)states;
}

#define ONE_STATE 1
#include "cpu/blocks.h"
