/* The fixed order with lanes along a row: a vector holds LANES neighbouring subtrees of one size.
 */
#include "cpu/lane_totals.h"
#include "cpu/tree_stack.h"

/* Copies a leaf and its neighbours that are not whole vectors in memory. */
static void gather_leaves(const reduce_params *params, const element *row, leaf first,
                          element *copy) {
    const divisor length = INNER_REDUCED_AXIS(params).length;
    for (int i = 0; i < LEAF_ELEMENTS; i++, copy += LANES) {
        count_type position = first.first + i * first.jump;
        const element *start = row + reduced_offset(params, position);
        element_bits vector;
        if (REDUCED_RANK > 1 && divide(position, length).remainder + LANES > length.value)
            for (int lane = 0; lane < LANES; lane++)
                vector[lane] = row[reduced_offset(params, position + lane)];
        else if (CONTIGUOUS)
            vector = load_lanes(start);
        else
            vector = EACH_LANE(element_bits, start[lane_ * INNER_REDUCED_AXIS(params).stride]);
        __builtin_memcpy(copy, &vector, sizeof vector);
    }
}

/* Whole leaves from `number`, one in each lane. */
FUNCTION state fold_leaves(const reduce_params *params, const element *row, count_type length,
                           count_type number) {
    const leaf first = whole_leaf(length, number);
    const divisor span = INNER_REDUCED_AXIS(params).length;
    const element *start =
        row + (REDUCED_RANK > 1 ? reduced_offset(params, first.first) : first.first);
    prefetch(start + (number % first.jump) * (LEAF_ELEMENTS - 1), params->ahead,
             LEAF_ELEMENTS * LANES);

    long long pitch = first.jump;
    element copy[LEAF_ELEMENTS * LANES];
    count_type reach = (LEAF_ELEMENTS - 1) * first.jump + LANES;
    if (!CONTIGUOUS ||
        (REDUCED_RANK > 1 && divide(first.first, span).remainder + reach > span.value)) {
        gather_leaves(params, row, first, copy);
        start = copy;
        pitch = LANES;
    }
    element_bits vectors[LEAF_ELEMENTS];
    UNROLLED
    for (int i = 0; i < LEAF_ELEMENTS; i++)
        vectors[i] = load_lanes(start + i * pitch);
    return absorb(identity(), tile_of_leaf(vectors, first, LANE_NUMBERS(index_lanes)));
}

/* Folds whole vectors of whole leaves. For each bit of their count, the largest first, it leaves an
 * entry whose lanes add up to that subtree. Entries lie LANES states apart. */
static void fold_along(const reduce_params *params, const element *row, count_type length,
                       range leaves, state *stack) {
    for (long long done = 0; leaves.begin + done < leaves.end;) {
        /* LANES vectors at once need the cheaper shuffles. */
        const int vectors = leaves.begin + done + LANES * LANES <= leaves.end ? LANES : 1;
        state folded[LANES];
        ROLLED
        for (int i = 0; i < vectors; i++)
            folded[i] = fold_leaves(params, row, length, leaves.begin + done + i * LANES);
        state node = vectors > 1 ? rows_into_lanes(folded, LANES) : folded[0];
        long long depth = __builtin_popcountll(done);
        for (long long size = vectors * LANES; done & size; size *= 2)
            node = merge_neighbours(stack[--depth * LANES], node);
        stack[depth * LANES] = node;
        done += vectors * LANES;
    }
}
