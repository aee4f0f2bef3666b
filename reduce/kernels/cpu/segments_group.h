/* A group is LANES neighbouring ragged rows, which end up with one in each lane. */
#include "cpu/along.h"
#include "cpu/transpose.h"

enum {
    /* Up to this, a row needs no cascade, and is too short to read in several streams. */
    MEDIUM_LENGTH = (CASCADE_TOP - UNROLL) * UNROLL * LANES,
    COLUMNS_FOR_EACH_TEST = SIDE < 4 ? SIDE : 4
};

static __attribute__((noinline)) state fold_long_row(const reduce_params *params, extent row_begin,
                                                     extent from, extent to) {
    const element *row = params->input;
    return fold_row(params, row + row_begin * INNER_REDUCED_AXIS(params).stride,
                    (range){from - row_begin, to - row_begin});
}

/* With the lanes along the row. Up to LANES elements take no branch that depends on their count. */
FUNCTION state fold_along(const reduce_params *params, extent begin, extent end) {
    if (end - begin > MEDIUM_LENGTH)
        return fold_long_row(params, begin, begin, end);
    state folded = identity();
    long long at = begin;
    if (end - at > LANES) {
        for (; end - at > UNROLL * LANES; at += UNROLL * LANES)
            folded = absorb_vectors(params, folded, params->input, -begin, at, UNROLL);
        for (; end - at > LANES; at += LANES)
            folded = absorb_vectors(params, folded, params->input, -begin, at, 1);
    }
    return absorb_tail(params, folded, params->input, -begin, end, end - at);
}

FUNCTION i64_lanes load_offsets(const long long *offsets) {
    i64_lanes loaded;
    __builtin_memcpy(&loaded, offsets, sizeof loaded);
    return loaded;
}

/* Whether the rows are shorter than TINY_LENGTH, and can be read in whole squares. */
FUNCTION bool are_tiny(const reduce_params *params, const long long *offsets) {
    unsigned long long lengths = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        lengths |= (unsigned long long)offsets[lane + 1] - (unsigned long long)offsets[lane];
    return CONTIGUOUS && lengths < TINY_LENGTH && offsets[0] >= 0 &&
           offsets[LANES] <= params->reduced_count - TINY_LENGTH - SIDE;
}

/* Absorbs one element of each row that has any left. */
FUNCTION state absorb_column(state folded, const element_bits *column, int at,
                             signed_word lengths) {
    state changed = absorb(folded, spaced_tile(column, 1, SPLAT(index_lanes, at), 1));
#define FIELD(member, type, name)                                                               \
    folded.member.name = SELECT(PRECEDES(SPLAT(signed_word, at), lengths), changed.member.name, \
                                folded.member.name);
    EACH_FIELD
#undef FIELD
    return folded;
}

/* With a row in each lane from the start, so that no lanes need merging. */
FUNCTION state fold_tiny_rows(const reduce_params *params, const long long *offsets,
                              signed_word lengths) {
    row_starts rows;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows.each[lane] = (const element *)params->input + offsets[lane];
    state folded = identity();
    for (int square = 0; ANY_LANE(lengths > SPLAT(signed_word, square)); square += SIDE) {
        prefetch(rows.each[0], params->ahead + square * LANES, SIDE * LANES);
        element_bits columns[SIDE];
        load_square(&rows, square, columns);
        for (int first = 0; first < SIDE; first += COLUMNS_FOR_EACH_TEST) {
            const int at = square + first;
            if (first > 0 && !ANY_LANE(lengths > SPLAT(signed_word, at)))
                break;
            if (!ANY_LANE(lengths < SPLAT(signed_word, at + COLUMNS_FOR_EACH_TEST))) {
                folded = absorb(folded, spaced_tile(columns + first, COLUMNS_FOR_EACH_TEST,
                                                    SPLAT(index_lanes, at), 1));
                continue;
            }
            UNROLLED
            for (int j = 0; j < COLUMNS_FOR_EACH_TEST; j++)
                folded = absorb_column(folded, columns + first + j, at + j, lengths);
        }
    }
    return folded;
}

/* Writes the first `count` lanes, as rows `first` onwards. An op finishes all lanes with one
 * length, so those that use it finish once for each lane, unless the lengths are equal. */
FUNCTION void store_group(const reduce_params *params, extent first, int count, i64_lanes lengths,
                          state totals) {
#define STORE(op, number, bytes)                                                                 \
    {                                                                                            \
        typedef OF(unsigned, bytes) result_lanes;                                                \
        result_lanes results = op##_finish(totals.of_##op, counts_of_row(params, lengths[0]));   \
        __typeof__(results[0]) *output = (__typeof__(output))params->outputs[number] + first;    \
        if (GIVES_POSITIONS(number))                                                             \
            results |= (result_lanes)RESIZE(OF(signed, bytes), (lengths - 1) >> 63);             \
        if (count == LANES)                                                                      \
            __builtin_memcpy(output, &results, sizeof results);                                  \
        else                                                                                     \
            for (int lane = 0; lane < count; lane++)                                             \
                output[lane] = results[lane];                                                    \
        if (LENGTH_OUTPUTS >> number & 1 && ANY_LANE(lengths - lengths[0] != 0))                 \
            for (int lane = 1; lane < count; lane++)                                             \
                if (!GIVES_POSITIONS(number) || lengths[lane] > 0)                               \
                    output[lane] =                                                               \
                        op##_finish(totals.of_##op, counts_of_row(params, lengths[lane]))[lane]; \
    }
    OPS(STORE)
#undef STORE
}
