/* The item of the walks across columns: a tile of the innermost kept axis, which is contiguous. */
#include "cpu/vectors.h"

typedef struct column_tile {
    long long first_output;
    long long width; /* at least LANES */
    long long vectors;
} column_tile;

/* The tiles of a row share its vectors evenly, and the last takes the odd columns too. */
FUNCTION column_tile tile_of(const reduce_params *params, long long item) {
    division found = divide(item, params->row_tiles);
    long long tiles = params->row_tiles.value, number = found.remainder;
    long long row_width = params->columns.value * params->fold;
    long long begin = 0, end = row_width;
    if (tiles > 1) {
        begin = row_width / LANES * number / tiles * LANES;
        end = number + 1 < tiles ? row_width / LANES * (number + 1) / tiles * LANES : row_width;
    }
    return (column_tile){found.quotient * params->columns.value + begin, end - begin,
                         (end - begin + LANES - 1) / LANES};
}

/* Loads a vector of each row. Only one vector in each cache line prefetches. */
FUNCTION void load_rows(const reduce_params *params, const element *const *rows, int count,
                        long long column, element_bits *vectors) {
    if (column % CACHE_LINE_ELEMENTS < LANES) {
        UNROLLED
        for (int i = 0; i < count; i++)
            prefetch(rows[i] + column, params->ahead, 1);
    }
    UNROLLED
    for (int i = 0; i < count; i++)
        vectors[i] = load_lanes(rows[i] + column);
}

/* The last vector overlaps the one before it rather than run past the tile. */
FUNCTION long long column_of(column_tile columns, long long vector) {
    return smaller(vector * LANES, columns.width - LANES);
}

FUNCTION void finish_columns(const reduce_params *params, long long item, state *states) {
    const column_tile columns = tile_of(params, item);
    for (long long vector = 0; vector < columns.vectors; vector++)
        store_outputs(params, columns.first_output + column_of(columns, vector), LANES,
                      states[vector]);
}
