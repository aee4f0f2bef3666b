/* The columns walk: lanes run across the innermost kept axis, which is contiguous. An item is a
 * tile of columns whose states stay in cache while rows stream past, UNROLL at a time. Dense rows
 * that are narrow are folded side by side until they fill whole vectors. */
#include "cpu/column_tile.h"

/* Which of the rows that were folded together each lane belongs to. */
FUNCTION index_lanes fold_rows(const reduce_params *params, long long column) {
    if (!FOLDED || !ORDERED)
        return SPLAT(index_lanes, 0);
    return EACH_LANE(index_lanes, divide(column + lane_, params->columns).quotient);
}

/* Absorbs `count` folded rows into level 0 of each vector's cascade. */
FUNCTION void absorb_rows(const reduce_params *params, column_tile columns, const element *top,
                          const index_lanes *first_rows, long long row, int count, state *levels) {
    const element *rows[UNROLL];
    UNROLLED
    for (int i = 0; i < count; i++)
        rows[i] = top + row_offset(params, row + i);
    const long long fold = fold_of(params);
    for (long long vector = 0; vector < columns.vectors; vector++) {
        element_bits vectors[UNROLL];
        load_rows(params, rows, count, column_of(columns, vector), vectors);
        index_lanes first = SPLAT(index_lanes, row * fold);
        if (FOLDED)
            first += first_rows[vector];
        levels[vector] = absorb(levels[vector], spaced_tile(vectors, count, first, fold));
    }
}

/* The rows after the last whole folded one: reads the last `fold` rows, and skips those seen. They
 * land in other lanes than they would have, but in the same columns. */
FUNCTION void absorb_leftovers(const reduce_params *params, column_tile columns, const element *top,
                               const index_lanes *first_rows, state *levels) {
    long long position = params->reduced_count - params->fold;
    long long seen = (params->fold - params->leftover_rows) * params->columns.value;
    for (long long vector = seen / LANES; vector < columns.vectors; vector++) {
        element_bits loaded = load_lanes(top + reduced_offset(params, position) + vector * LANES);
        index_lanes first = SPLAT(index_lanes, position) + first_rows[vector];
        state changed = absorb(levels[vector], spaced_tile(&loaded, 1, first, 0));
        long long first_lane = vector == seen / LANES ? seen % LANES : 0;
        levels[vector] = from_lane(first_lane, changed, levels[vector]);
    }
}

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *levels) {
    const column_tile columns = tile_of(params, item);
    const long long pitch = params->item_states;
    const element *top = params->input;
    top += kept_place(params, columns.first_output).input;
    index_lanes first_rows[FOLDED ? MAX_FOLDED_VECTORS : 1];
    for (long long vector = 0; vector < columns.vectors; vector++) {
        cascade_start(levels + vector, pitch);
        if (FOLDED)
            first_rows[vector] = fold_rows(params, vector * LANES);
    }

    range rows = part_of(params, part, params->folded_rows, UNROLL);
    long long row = rows.begin;
    for (count_type steps = 1; row + UNROLL <= rows.end; row += UNROLL, steps++) {
        absorb_rows(params, columns, top, first_rows, row, UNROLL, levels);
        if (LEVELS > 1 && steps % CASCADE_RADIX == 0)
            for (long long vector = 0; vector < columns.vectors; vector++)
                cascade_carry(levels + vector, pitch, steps);
    }
    FOR_SHORTER_TILES(count, {
        if (row + count <= rows.end) {
            absorb_rows(params, columns, top, first_rows, row, count, levels);
            row += count;
        }
    });
    if (FOLDED && part == params->parts.value - 1)
        absorb_leftovers(params, columns, top, first_rows, levels);
    for (long long vector = 0; LEVELS > 1 && vector < columns.vectors; vector++)
        levels[vector] = cascade_total(levels + vector, pitch);
}

/* The total of up to LANES columns from `first`, over the rows that were folded together. */
FUNCTION state unfold(const reduce_params *params, const state *states, long long first) {
    const long long width = params->columns.value;
    state rows[LANES];
    for (long long row = 0; row < params->fold; row++)
        for (int lane = 0; lane < LANES; lane++) {
            long long from = row * width + smaller(first + lane, width - 1);
#define FIELD(member, type, name) \
    rows[row].member.name[lane] = states[from / LANES].member.name[from % LANES];
            EACH_FIELD
#undef FIELD
        }
    merge_pairwise(rows, params->fold, 1);
    return rows[0];
}

FUNCTION void finish_item(const reduce_params *params, long long item, state *states) {
    if (!FOLDED) {
        finish_columns(params, item, states);
        return;
    }
    for (long long first = 0; first < params->columns.value; first += LANES)
        store_outputs(params, tile_of(params, item).first_output + first,
                      smaller(LANES, params->columns.value - first), unfold(params, states, first));
}

#define ONE_STATE 0
#include "cpu/blocks.h"
