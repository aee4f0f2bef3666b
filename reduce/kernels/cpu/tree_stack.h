/* The fixed order, for nodes that come one after another. As in a binary counter, a stack holds one
 * subtree for each bit of their count, the largest first. Its entries lie `pitch` states apart. */
#ifndef REDUCE_CPU_TREE_STACK_H
#define REDUCE_CPU_TREE_STACK_H

#include "cpu/vectors.h"
#include "tree/order.h"

/* The leaves of a part. */
FUNCTION range part_leaves(const reduce_params *params, long long part) {
    long long first = part * params->tree.part_nodes.value;
    return (range){first, smaller(first + params->tree.part_nodes.value, params->tree.row_nodes)};
}

/* The state of a whole leaf in each lane, from vectors that lie `pitch` elements apart. */
FUNCTION state fold_vectors(const element *start, long long pitch, leaf first, index_lanes shift) {
    element_bits vectors[LEAF_ELEMENTS];
    UNROLLED
    for (int i = 0; i < LEAF_ELEMENTS; i++)
        vectors[i] = load_lanes(start + i * pitch);
    return absorb(identity(), tile_of_leaf(vectors, first, shift));
}

/* Adds a node to `count` of its size. */
FUNCTION void stack_push(state *stack, long long pitch, long long count, state node) {
    long long depth = __builtin_popcountll(count);
    for (; count % 2; count /= 2)
        node = merge(stack[--depth * pitch], node);
    stack[depth * pitch] = node;
}

/* Leaves the total of `count` leaves in the first entry. */
FUNCTION void stack_collapse(state *stack, long long pitch, long long count) {
    for (long long depth = __builtin_popcountll(count) - 1; depth > 0; depth--)
        stack[(depth - 1) * pitch] = merge(stack[(depth - 1) * pitch], stack[depth * pitch]);
}

#endif
