/* The columns walk in the fixed order: each vector of a tile has a stack, and takes a leaf at a
 * time. */
#include "cpu/column_tile.h"
#include "cpu/tree_stack.h"

/* Absorbs into entry `depth` of each stack, and then pushes that as leaf `number` if it is whole.
 */
FUNCTION void absorb_piece(const reduce_params *params, column_tile columns, const element *top,
                           state *stacks, long long number, leaf piece) {
    const element *rows[LEAF_ELEMENTS];
    UNROLLED
    for (int i = 0; i < piece.count; i++)
        rows[i] = top + reduced_offset(params, piece.first + i * piece.jump);
    state *loose = stacks + __builtin_popcountll(number) * params->item_states;
    for (long long vector = 0; vector < columns.vectors; vector++) {
        element_bits vectors[LEAF_ELEMENTS];
        load_rows(params, rows, piece.count, column_of(columns, vector), vectors);
        tile elements = tile_of_leaf(vectors, piece, SPLAT(index_lanes, 0));
        if (piece.count == LEAF_ELEMENTS)
            stack_push(stacks + vector, params->item_states, number, absorb(identity(), elements));
        else
            loose[vector] = absorb(loose[vector], elements);
    }
}

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *stacks) {
    const column_tile columns = tile_of(params, item);
    const long long pitch = params->item_states, length = params->reduced_count;
    const element *top = params->input;
    top += kept_place(params, columns.first_output).input;
    const range leaves = part_leaves(params, part);
    for (long long number = 0; number < leaves.end - leaves.begin; number++) {
        bool ragged = leaves.begin + number == length / LEAF_ELEMENTS;
        state *loose = stacks + __builtin_popcountll(number) * pitch;
        for (long long vector = 0; ragged && vector < columns.vectors; vector++)
            loose[vector] = identity();
        VISIT_LEAF(length, leaves.begin + number, absorb_piece, params, columns, top, stacks,
                   number);
        for (long long vector = 0; ragged && vector < columns.vectors; vector++)
            stack_push(stacks + vector, pitch, number, loose[vector]);
    }
    for (long long vector = 0; vector < columns.vectors; vector++)
        stack_collapse(stacks + vector, pitch, leaves.end - leaves.begin);
}

#define finish_item finish_columns

#define ONE_STATE 0
#include "cpu/blocks.h"
