/* Folding up to LANES rows in the fixed order. Panels that are as wide as a vector are read in
 * whole vectors, if ALONG or NARROW. For the other leaves each lane takes a row; if ONE_ROW, the
 * same. */
#include "cpu/transpose.h"
#include "cpu/tree_along.h"
#include "cpu/tree_narrow.h"

/* Elements of LANES rows from position `first` on, with a row in each lane. */
typedef struct transposed {
    long long first;
    element_bits at[ALONG && !ONE_ROW ? LEAF_ELEMENTS * LANES + SIDE : 1];
} transposed;

FUNCTION bool transposes(count_type length) {
    return ALONG && !ONE_ROW && CONTIGUOUS && REDUCED_RANK == 1 && length >= SIDE;
}

/* The first square may start early, so that the last ends with the row. */
FUNCTION void transpose_rest(const reduce_params *params, const row_starts *rows, long long first,
                             long long length, transposed *rest) {
    rest->first = smaller(first, length - SIDE);
    for (long long at = rest->first; at < length; at += SIDE) {
        long long square = smaller(at, length - SIDE);
        if (first == 0) /* all of the rows is here, so ask for those to come */
            prefetch(rows->each[LANES - 1], params->ahead + at * LANES, SIDE * LANES);
        element_bits columns[SIDE];
        load_square(rows, square, columns);
        UNROLLED
        for (int i = 0; i < SIDE; i++)
            rest->at[square - rest->first + i] = columns[i];
    }
}

static __attribute__((noinline)) void gather_piece(const reduce_params *params,
                                                   const row_starts *rows, leaf piece,
                                                   element_bits *vectors) {
    for (int i = 0; i < piece.count; i++) {
        long long offset = reduced_offset(params, piece.first + i * piece.jump);
        vectors[i] = EACH_LANE(element_bits, rows->each[lane_][offset]);
    }
}

FUNCTION void absorb_piece(const reduce_params *params, const row_starts *rows,
                           const transposed *rest, state *folded, leaf piece) {
    element_bits gathered[LEAF_ELEMENTS], vectors[LEAF_ELEMENTS];
    if (ONE_ROW) {
        UNROLLED
        for (int i = 0; i < piece.count; i++)
            gathered[i] = SPLAT(
                element_bits, rows->each[0][reduced_offset(params, piece.first + i * piece.jump)]);
    } else if (!rest) {
        gather_piece(params, rows, piece, gathered);
    }
    const element_bits *start = rest ? rest->at + (piece.first - rest->first) : gathered;
    UNROLLED
    for (int i = 0; i < piece.count; i++)
        vectors[i] = start[i * (rest ? (long long)piece.jump : 1)];
    *folded = absorb(*folded, tile_of_leaf(vectors, piece, SPLAT(index_lanes, 0)));
}

FUNCTION void fold_wide_panels(const reduce_params *params, const row_starts *rows, long long count,
                               count_type length, range leaves, state *stack) {
    const long long end = leaves.end * LEAF_ELEMENTS;
    for (long long row = 0; row < count; row++) {
        fold_along(params, rows->each[row], length, leaves, stack + row);
        /* What the narrow panels would have asked for. */
        for (long long at = end; at < smaller(length, end + LEAF_ELEMENTS * LANES);
             at += CACHE_LINE_ELEMENTS)
            prefetch(rows->each[row] + at, params->ahead, 1);
    }
    for (int depth = 0; depth < __builtin_popcountll(leaves.end - leaves.begin); depth++)
        stack[depth * LANES] = rows_into_lanes(stack + depth * LANES, count);
}

/* Lane r of the first state gets the total of row r's `leaves`, for the first `count` rows. */
FUNCTION void fold_rows(const reduce_params *params, const row_starts *rows, long long count,
                        count_type length, range leaves, state *stack) {
    long long number = leaves.begin;
    if (ALONG || NARROW)
        number = smaller(leaves.end, length / LEAF_ELEMENTS) / LANES * LANES;
    const range wide = {leaves.begin, number};
    if (NARROW)
        fold_narrow(params, wide, stack);
    else if (wide.begin < wide.end)
        fold_wide_panels(params, rows, count, length, wide, stack);

    transposed rest;
    if (transposes(length) && number < leaves.end)
        transpose_rest(params, rows, number * LEAF_ELEMENTS, length, &rest);
    for (; number < leaves.end; number++) {
        state folded = identity();
        VISIT_LEAF(length, number, absorb_piece, params, rows, transposes(length) ? &rest : 0,
                   &folded);
        stack_push(stack, LANES, number - leaves.begin, folded);
    }
    stack_collapse(stack, LANES, leaves.end - leaves.begin);
}
