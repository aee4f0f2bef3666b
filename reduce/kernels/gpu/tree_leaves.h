/* The thread step of the fixed order. One line of elements belongs to LINE leaves: neighbours in a
 * row, or if ACROSS, the same leaf of neighbouring outputs. */
#include "gpu/thread.h"
#include "tree/order.h"

typedef struct tree_row {
    const element_bits *start;
    count_type length;
} tree_row;

FUNCTION const element_bits *address_of(const reduce_params *params, tree_row row, leaf piece,
                                        int i) {
    if (REDUCED_RANK > 1)
        return row.start + reduced_offset(params, piece.first + i * piece.jump);
    return row.start + reduced_offset(params, piece.first) + i * reduced_offset(params, piece.jump);
}

FUNCTION void absorb_elements(const reduce_params *params, tree_row row, state *folded,
                              leaf piece) {
    element_bits elements[LEAF_ELEMENTS];
    UNROLLED
    for (int i = 0; i < piece.count; i++)
        elements[i] = warp_load_readonly(address_of(params, row, piece, i));
    *folded = absorb(*folded, tile_of_leaf(elements, piece, 0));
}

/* Any leaf, at any alignment. */
FUNCTION state fold_leaf(const reduce_params *params, tree_row row, count_type number) {
    state folded = identity();
    VISIT_LEAF(row.length, number, absorb_elements, params, row, &folded);
    return folded;
}

FUNCTION void absorb_abreast(const reduce_params *params, tree_row row, state *leaves, leaf piece) {
    element_line lines[LEAF_ELEMENTS];
    UNROLLED
    for (int i = 0; i < piece.count; i++)
        lines[i] = warp_load_readonly((const element_line *)address_of(params, row, piece, i));
    UNROLLED
    for (int j = 0; j < LINE; j++) {
        element_bits elements[LEAF_ELEMENTS], unpacked[LINE];
        UNROLLED
        for (int i = 0; i < piece.count; i++) {
            unpack(lines[i].at, LINE, unpacked);
            elements[i] = unpacked[j];
        }
        leaves[j] = absorb(leaves[j], tile_of_leaf(elements, piece, ACROSS ? 0 : j));
    }
}

FUNCTION void start_leaves(state *leaves) {
    UNROLLED
    for (int j = 0; j < LINE; j++)
        leaves[j] = identity();
}

/* The subtree of LINE leaves from `first`, or of as many as the row has. */
FUNCTION state fold_neighbours(const reduce_params *params, tree_row row, count_type first,
                               bool aligned) {
    if (LINE == 1)
        return fold_leaf(params, row, first);
    state leaves[LINE];
    start_leaves(leaves);
    if (aligned && first + LINE <= row.length / LEAF_ELEMENTS) {
        absorb_abreast(params, row, leaves, whole_leaf(row.length, first));
        return join_nodes(leaves, LINE, LINE);
    }
    count_type left = leaves_of(row.length) - first;
    for (count_type number = 0; number < left && number < LINE; number++) {
        state folded = fold_leaf(params, row, first + number);
        UNROLLED
        for (int j = 0; j < LINE; j++) /* a constant index keeps them in registers */
            if ((count_type)j == number)
                leaves[j] = folded;
    }
    return join_nodes(leaves, LINE, left);
}
