/* The gather walk: each lane folds an output of its own, an element at a time, so it serves any
 * layout. An item is LANES outputs. Short dense rows have a constant LENGTH, which lets the
 * compiler turn the gathers into shuffles. */
#include "cpu/vectors.h"

#if LENGTH

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *states) {
    (void)part;
    const element *rows = (const element *)params->input + item * (LANES * LENGTH);
    element padded[LANES * LENGTH];
    long long left = params->output_count - item * LANES;
    if (left < LANES) {
        __builtin_memset(padded, 0, sizeof padded);
        rows = __builtin_memcpy(padded, rows, left * LENGTH * sizeof *rows);
    }
    element_bits columns[LENGTH];
    UNROLLED
    for (int j = 0; j < LENGTH; j++)
        columns[j] = EACH_LANE(element_bits, rows[lane_ * LENGTH + j]);
    states[0] = absorb(identity(), spaced_tile(columns, LENGTH, SPLAT(index_lanes, 0), 1));
}

#else

FUNCTION state absorb_gathered(const reduce_params *params, state folded,
                               const element *const *rows, long long position, int count) {
    element_bits vectors[UNROLL];
    UNROLLED
    for (int i = 0; i < count; i++) {
        long long offset = reduced_offset(params, position + i);
        vectors[i] = EACH_LANE(element_bits, rows[lane_][offset]);
    }
    return absorb(folded, spaced_tile(vectors, count, SPLAT(index_lanes, position), 1));
}

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *states) {
    const element *rows[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        long long output = smaller(item * LANES + lane, params->output_count - 1);
        rows[lane] = (const element *)params->input + kept_place(params, output).input;
    }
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

#endif

FUNCTION void finish_item(const reduce_params *params, long long item, state *states) {
    long long first = item * LANES;
    store_outputs(params, first, smaller(LANES, params->output_count - first), states[0]);
}

#include "cpu/blocks.h"
