/* The fixed order with lanes along a row: a vector holds LANES equal, neighbouring subtrees. */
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

/* A whole leaf and its neighbours, one in each lane. */
FUNCTION state fold_leaves(const reduce_params *params, const element *row, leaf first) {
    const divisor span = INNER_REDUCED_AXIS(params).length;
    const element *start =
        row + (REDUCED_RANK > 1 ? reduced_offset(params, first.first) : first.first);
    /* A panel is read by columns, but asked for in order. */
    prefetch(start + (first.first & (first.jump - 1)) * (LEAF_ELEMENTS - 1), params->ahead,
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
    return fold_vectors(start, pitch, first, LANE_NUMBERS(index_lanes));
}

/* As stack_push, where a node's lanes add up to `size` leaves, and `count` leaves came before. */
FUNCTION void push_lanes(state *stack, long long pitch, long long count, long long size,
                         state node) {
    long long depth = __builtin_popcountll(count);
    for (; count & size; size *= 2)
        node = merge_neighbours(stack[--depth * pitch], node);
    stack[depth * pitch] = node;
}

enum {
    BATCH_LEAVES = LANES * LANES, /* merging as many vectors as lanes takes the cheapest shuffles */
    LEAST_LARGE_LEAVES = BATCH_LEAVES > (int)PANEL_LEAVES ? BATCH_LEAVES : (int)PANEL_LEAVES,
    STREAMED_LEAVES = STREAM_BYTES / (LEAF_ELEMENTS * ELEMENT_BYTES),
    /* Streams that are out of step meet in no cache set, and never all merge at once. */
    STREAM_LAG = 10 * LANES,
    LARGEST_LEVEL = 18
};

/* Lanes that add up to the subtree of `size` leaves from `first`, in the widest panels. A long one
 * is read as STREAMS stretches in turns, as one cannot keep enough memory requests in flight. */
static state fold_large_subtree(const reduce_params *params, const element *row, long long first,
                                long long size) {
    const int streams = size >= STREAMS * STREAMED_LEAVES ? STREAMS : 1;
    const long long stretch = size / streams;
    state stacks[LARGEST_LEVEL][STREAMS], folded[STREAMS][LANES];
    for (long long turn = 0; turn < stretch + (streams - 1) * STREAM_LAG; turn += LANES) {
        ROLLED
        for (int stream = 0; stream < streams; stream++) {
            const unsigned long long done = turn - stream * STREAM_LAG;
            if (done >= (unsigned long long)stretch)
                continue;
            const leaf next = leaf_in_panel(first + stream * stretch + done, PANEL_LEAVES);
            folded[stream][done / LANES % LANES] = fold_leaves(params, row, next);
            if ((done + LANES) % BATCH_LEAVES == 0)
                push_lanes(&stacks[0][stream], STREAMS, done + LANES - BATCH_LEAVES, BATCH_LEAVES,
                           batch_into_lanes(folded[stream]));
        }
    }
    for (int stream = 1; stream < streams; stream++)
        push_lanes(stacks[0], 1, stream, 1, stacks[0][stream]);
    return stacks[0][0];
}

/* Folds whole vectors of whole leaves. For each bit of their count, the largest first, it leaves an
 * entry whose lanes add up to that subtree. Entries lie LANES states apart. */
static void fold_along(const reduce_params *params, const element *row, count_type length,
                       range leaves, state *stack) {
    for (long long first = leaves.begin, size; first < leaves.end; first += size) {
        size = 1ll << smaller(63 - __builtin_clzll(leaves.end - first), LARGEST_LEVEL);
        if (size < LEAST_LARGE_LEAVES)
            size = LANES;
        push_lanes(stack, LANES, first - leaves.begin, size,
                   size < LEAST_LARGE_LEAVES ? fold_leaves(params, row, whole_leaf(length, first))
                                             : fold_large_subtree(params, row, first, size));
    }
}
