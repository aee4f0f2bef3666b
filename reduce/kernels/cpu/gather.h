/* The gather walk: each lane folds an output of its own, an element at a time, so it serves any
 * layout. An item is LANES outputs. */
#include "cpu/vectors.h"

FUNCTION state absorb_gathered(const reduce_params *params, state folded,
                               const element *const *rows, long long position, int count) {
    element_bits vectors[UNROLL];
    UNROLLED
    for (int i = 0; i < count; i++) {
        long long offset = reduced_offset(params, position + i);
        prefetch(rows[0], offset + params->ahead, 1);
        prefetch(rows[LANES - 1], offset + params->ahead, 1);
        vectors[i] = EACH_LANE(element_bits, rows[lane_][offset]);
    }
    return absorb(folded, spaced_tile(vectors, count, SPLAT(index_lanes, position), 1));
}

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *states) {
    const element *rows[LANES];
    find_rows(params, item * LANES, rows);
    range positions = part_of(params, part, params->reduced_count, UNROLL);
    state levels[LEVELS];
    cascade_start(levels, 1);
    long long position = positions.begin;
    for (count_type steps = 1; position + UNROLL <= positions.end; position += UNROLL, steps++) {
        levels[0] = absorb_gathered(params, levels[0], rows, position, UNROLL);
        cascade_carry(levels, 1, steps);
    }
    for (; UNROLL > 1 && position < positions.end; position++)
        levels[0] = absorb_gathered(params, levels[0], rows, position, 1);
    states[0] = cascade_total(levels, 1);
}

#define finish_item finish_lanes

#define ONE_STATE 1
#include "cpu/blocks.h"
