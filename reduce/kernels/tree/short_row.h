/* The fixed order over a whole row of LENGTH elements, held in registers. */
#include "tree/order.h"

FUNCTION void absorb_held(const element_bits *row, state *folded, leaf piece) {
    element_bits elements[LEAF_ELEMENTS];
    UNROLLED
    for (int i = 0; i < piece.count; i++)
        elements[i] = row[piece.first + i * piece.jump];
    *folded = absorb(*folded, tile_of_leaf(elements, piece, SPLAT(index_lanes, 0)));
}

FUNCTION state fold_short_row(const element_bits *row) {
    enum { LEAVES = LENGTH ? (LENGTH - 1) / LEAF_ELEMENTS + 1 : 1 };
    state leaves[LEAVES];
    UNROLLED
    for (int number = 0; number < LEAVES; number++) {
        leaves[number] = identity();
        VISIT_LEAF(LENGTH, number, absorb_held, row, leaves + number);
    }
    return join_nodes(leaves, LEAVES, LEAVES);
}
