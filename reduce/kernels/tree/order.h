/* The fixed order. It depends on a row's length and its elements' size alone.
 *
 * Panels  The row is cut into panels of 16 lines: as many of the widest as fit, and then at most
 *         one of each narrower power of two.
 * Leaves  Each column of a panel is a leaf, absorbed into the identity as one tile. The last
 *         length % 16 elements are one more leaf, absorbed in pieces of 8, 4, 2 and 1.
 * Tree    Leaves merge in pairs, the earlier on the left, and so do the results, until one is left.
 *         A node with no right neighbour moves up unchanged: it never merges with the identity.
 *
 * So any aligned run of 2^k leaves is a subtree, which anybody may work out alone. */
#ifndef REDUCE_TREE_ORDER_H
#define REDUCE_TREE_ORDER_H

enum { PANEL_LEAVES = PANEL_BYTES / ELEMENT_BYTES };

/* `count` positions, `jump` apart. */
typedef struct leaf {
    count_type first, jump;
    int count;
} leaf;

FUNCTION count_type fewer(count_type a, count_type b) {
    return a < b ? a : b;
}

/* An empty row has one empty leaf. */
FUNCTION count_type leaves_of(count_type length) {
    return length ? (length - 1) / LEAF_ELEMENTS + 1 : 1;
}

FUNCTION leaf leaf_in_panel(count_type number, count_type width) {
    count_type column = number & (width - 1);
    leaf found = {(number - column) * LEAF_ELEMENTS + column, width, LEAF_ELEMENTS};
    return found;
}

/* For a number below length / 16. The highest bit in which the two differ is the panel's width. */
FUNCTION leaf whole_leaf(count_type length, count_type number) {
    count_type bits = fewer(number ^ length / LEAF_ELEMENTS, PANEL_LEAVES);
    bits |= bits >> 1;
    bits |= bits >> 2;
    bits |= bits >> 4;
    return leaf_in_panel(number, bits / 2 + 1);
}

FUNCTION leaf piece_of(count_type length, int count) {
    leaf found = {length - length % (2 * count), 1, count};
    return found;
}

/* Its elements as a tile, for a leaf `shift` positions further on. */
FUNCTION tile tile_of_leaf(const element_bits *elements, leaf piece, index_lanes shift) {
    return spaced_tile(elements, piece.count, SPLAT(index_lanes, piece.first) + shift, piece.jump);
}

/* Calls visit(..., piece) for each piece of a leaf in turn, with a count that is a constant. */
#define VISIT_LEAF(length, number, visit, ...)              \
    do {                                                    \
        if ((number) < (length) / LEAF_ELEMENTS) {          \
            visit(__VA_ARGS__, whole_leaf(length, number)); \
        } else {                                            \
            VISIT_PIECE(length, 8, visit, __VA_ARGS__);     \
            VISIT_PIECE(length, 4, visit, __VA_ARGS__);     \
            VISIT_PIECE(length, 2, visit, __VA_ARGS__);     \
            VISIT_PIECE(length, 1, visit, __VA_ARGS__);     \
        }                                                   \
    } while (0)
#define VISIT_PIECE(length, count, visit, ...) \
    if ((length) & (count))                    \
    visit(__VA_ARGS__, piece_of(length, count))

/* The tree over the first `count` of `room` nodes, which it overwrites. `room` is a constant. */
FUNCTION state join_nodes(state *nodes, int room, count_type count) {
    UNROLLED
    for (int level = 0; 1 << level < room; level++) {
        UNROLLED
        for (int right = 1 << level; right < room; right += 2 << level)
            if ((count_type)right < count)
                nodes[right - (1 << level)] = merge(nodes[right - (1 << level)], nodes[right]);
    }
    return nodes[0];
}

#endif
