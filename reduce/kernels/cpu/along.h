/* Folding rows with the lanes along them. */
#include "cpu/lane_totals.h"

enum { LONG_STREAM_TILES = 256 };

FUNCTION element_bits load_along(const reduce_params *params, const element *span, long long at) {
    if (CONTIGUOUS)
        return load_lanes(span + at);
    long long stride = INNER_REDUCED_AXIS(params).stride;
    return EACH_LANE(element_bits, span[(at + lane_) * stride]);
}

FUNCTION index_lanes positions_from(long long position) {
    return SPLAT(index_lanes, position) + LANE_NUMBERS(index_lanes);
}

FUNCTION state absorb_vectors(const reduce_params *params, state folded, const element *span,
                              long long span_position, long long at, int count) {
    prefetch(span + at, params->ahead + (at >= params->ahead_turn ? params->ahead_gap : 0),
             count * LANES);
    element_bits vectors[UNROLL];
    UNROLLED
    for (int i = 0; i < count; i++)
        vectors[i] = load_along(params, span, at + i * LANES);
    return absorb(folded, spaced_tile(vectors, count, positions_from(span_position + at), LANES));
}

/* The last `count` elements before `end`, fewer than a vector, in the top lanes. */
FUNCTION state absorb_tail(const reduce_params *params, state folded, const element *span,
                           long long span_position, long long end, long long count) {
    element_bits vector = {0};
    if (end >= LANES)
        vector = load_along(params, span, end - LANES);
    else
        for (long long at = end - count; at < end; at++)
            vector[LANES - end + at] = span[at * INNER_REDUCED_AXIS(params).stride];
    index_lanes positions = positions_from(span_position + end - LANES);
    return from_lane(LANES - count, absorb(folded, spaced_tile(&vector, 1, positions, 0)), folded);
}

/* The elements from `at` to `end`, fewer than a tile. */
FUNCTION state absorb_rest(const reduce_params *params, state folded, const element *span,
                           long long span_position, long long at, long long end) {
    FOR_SHORTER_TILES(count, {
        if (at + count * LANES <= end) {
            folded = absorb_vectors(params, folded, span, span_position, at, count);
            at += count * LANES;
        }
    });
    return at < end ? absorb_tail(params, folded, span, span_position, end, end - at) : folded;
}

/* Folds STREAMS stretches of `tiles` tiles in turns. One stream alone cannot keep enough of a
 * core's memory requests in flight. */
FUNCTION state fold_streams(const reduce_params *params, const element *row, long long first,
                            long long tiles) {
    state levels[LEVELS * STREAMS];
    for (int stream = 0; stream < STREAMS; stream++)
        cascade_start(levels + stream, STREAMS);
    for (long long step = 0; step < tiles; step++) {
        ROLLED
        for (int stream = 0; stream < STREAMS; stream++) {
            long long at = first + (stream * tiles + step) * (UNROLL * LANES);
            levels[stream] = absorb_vectors(params, levels[stream], row, 0, at, UNROLL);
            cascade_carry(levels + stream, STREAMS, step + 1);
        }
    }
    for (int stream = 0; stream < STREAMS; stream++)
        levels[stream] = cascade_total(levels + stream, STREAMS);
    merge_pairwise(levels, STREAMS, 1);
    return levels[0];
}

FUNCTION state fold_row(const reduce_params *params, const element *row, range positions) {
    const divisor length = INNER_REDUCED_AXIS(params).length;
    state levels[LEVELS];
    cascade_start(levels, 1);
    if (STREAMS > 1) {
        long long tiles = (positions.end - positions.begin) / (STREAMS * UNROLL * LANES);
        /* Long streams that lie a power of two apart collide in the caches. */
        tiles -= tiles > LONG_STREAM_TILES && tiles % 2 == 0;
        levels[0] = fold_streams(params, row, positions.begin, tiles);
        positions.begin += tiles * (STREAMS * UNROLL * LANES);
    }
    count_type steps = 0;
    for (long long position = positions.begin; position < positions.end;) {
        division found = REDUCED_RANK > 1 ? divide(position, length) : (division){0, position};
        const element *span = row + span_offset(params, found.quotient);
        long long at = found.remainder;
        long long span_position = position - at;
        long long end = smaller(length.value, positions.end - span_position);
        position = span_position + end;

        state folded = levels[0]; /* in registers, unlike the levels */
        for (; at + UNROLL * LANES <= end; at += UNROLL * LANES) {
            folded = absorb_vectors(params, folded, span, span_position, at, UNROLL);
            if (LEVELS > 1 && ++steps % CASCADE_RADIX == 0) {
                levels[0] = folded;
                cascade_carry(levels, 1, steps);
                folded = identity();
            }
        }
        levels[0] = folded;
        if (at == end)
            continue;
        /* Many spans must still lengthen a rounding chain by one each. */
        const bool apart = ROUNDS && REDUCED_RANK > 1;
        state rest = absorb_rest(params, apart ? identity() : folded, span, span_position, at, end);
        levels[0] = apart ? merge(folded, rest) : rest;
        if (apart)
            cascade_carry(levels, 1, ++steps);
    }
    return cascade_total(levels, 1);
}
