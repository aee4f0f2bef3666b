/* Lanes run along a row. A chunk costs one maximum for
 * each vector, in UNROLL columns of vectors. Only the columns whose maximum beats the list's k-th
 * are looked at again, while they are still in the first cache. */
#include "cpu/select_list.h"

enum { TILE_ELEMENTS = UNROLL * LANES, CHUNK_TILES = 2 * CASCADE_RADIX };

FUNCTION element_bits load_along(const reduce_params *params, row_view row, long long position) {
    if (CONTIGUOUS && REDUCED_RANK == 1)
        return load_lanes(row.start + position);
    const divisor length = INNER_REDUCED_AXIS(params).length;
    if (CONTIGUOUS && (long long)divide(position, length).remainder + LANES <= length.value)
        return load_lanes(row.start + reduced_offset(params, position));
    element_bits gathered = {0};
    for (int lane = 0; lane < LANES; lane++)
        gathered[lane] = row.start[reduced_offset(params, position + lane)];
    return gathered;
}

FUNCTION tile tile_at(const element_bits *vectors, int count, long long position) {
    return spaced_tile(vectors, count, SPLAT(index_lanes, position) + LANE_NUMBERS(index_lanes),
                       LANES);
}

/* Offers the lanes that are above `bar`. They are found without a branch for each. */
static __attribute__((noinline)) void offer_lanes(top_list *list, rank_lanes ranks, one_rank bar,
                                                  long long position) {
    unsigned char lanes[LANES];
    int count = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        lanes[count] = lane;
        count += ranks[lane] > bar;
    }
    for (int i = 0; i < count; i++)
        list_offer(list, ranks[lanes[i]], position + lanes[i]);
}

/* Just below the k-th highest of a chunk's maxima, which k of its elements reach. This keeps a
 * row's first chunk, and rising input, from passing through the list element by element. */
static one_rank bar_of_chunk(const rank_lanes *maxima) {
    rank_lanes reached = RANK_LOWEST;
    for (int column = 0; column < UNROLL; column++) {
        signed_word rivals = {0}; /* that are at least as high, counted up to k */
        for (int other = 0; other < UNROLL; other++) {
            signed_word added = SPLAT(signed_word, LANES);
            UNROLLED
            for (int lane = 0; lane < LANES; lane++)
                added += maxima[column] > SPLAT(rank_lanes, maxima[other][lane]);
            rivals = SMALLER(rivals + added, SPLAT(signed_word, K));
        }
        reached = rank_higher(reached, SELECT(rivals == K, maxima[column], RANK_LOWEST));
    }
    one_rank bar = reached[0];
    for (int lane = 1; lane < LANES; lane++)
        bar = reached[lane] > bar ? reached[lane] : bar;
    return bar - (bar > RANK_LOWEST[0]);
}

FUNCTION void offer_chunk(const reduce_params *params, row_view row, range chunk,
                          rank_lanes *maxima, top_list *list) {
    unsigned hopeful = 0; /* a bit for each column */
    UNROLLED
    for (int column = 0; column < UNROLL; column++) {
        maxima[column] = rank_level(maxima[column]);
        hopeful |= (unsigned)ANY_LANE(maxima[column] > SPLAT(rank_lanes, list->ranks[K - 1]))
                   << column;
    }
    if (!hopeful)
        return;
    one_rank bar = __builtin_popcount(hopeful) == UNROLL ? bar_of_chunk(maxima) : RANK_LOWEST[0];
    bar = list->ranks[K - 1] > bar ? list->ranks[K - 1] : bar;
    for (long long first = chunk.begin; first < chunk.end; first += TILE_ELEMENTS)
        for (unsigned left = hopeful; left; left &= left - 1) {
            const long long position = first + __builtin_ctz(left) * LANES;
            const rank_lanes ranks = ranks_of(load_along(params, row, position));
            if (ANY_LANE(ranks > SPLAT(rank_lanes, bar))) {
                offer_lanes(list, ranks, bar, position);
                bar = list->ranks[K - 1] > bar ? list->ranks[K - 1] : bar;
            }
        }
}

/* `steps` counts the tiles of the whole part. */
FUNCTION void scan_chunk(const reduce_params *params, row_view row, range chunk, top_list *list,
                         state *levels, count_type *steps) {
    rank_lanes maxima[UNROLL];
    UNROLLED
    for (int i = 0; i < UNROLL; i++)
        maxima[i] = RANK_LOWEST;
    for (long long position = chunk.begin; position < chunk.end; position += TILE_ELEMENTS) {
        prefetch(row.start + position, params->ahead, TILE_ELEMENTS);
        element_bits vectors[UNROLL];
        UNROLLED
        for (int i = 0; i < UNROLL; i++) {
            vectors[i] = load_along(params, row, position + i * LANES);
            maxima[i] = rank_higher(maxima[i], rank_of(vectors[i], false));
        }
        levels[0] = absorb(levels[0], tile_at(vectors, UNROLL, position));
        cascade_carry(levels, 1, ++*steps);
    }
    offer_chunk(params, row, chunk, maxima, list);
}

/* Less than a tile. The last vector is filled up with the lowest value. */
FUNCTION state scan_rest(const reduce_params *params, row_view row, range rest, top_list *list) {
    state folded = identity();
    for (long long position = rest.begin; position < rest.end; position += LANES) {
        const long long count = smaller(LANES, rest.end - position);
        element_bits vector = rank_element(RANK_LOWEST, false);
        if (count == LANES)
            vector = load_along(params, row, position);
        else
            for (long long lane = 0; lane < count; lane++)
                vector[lane] = row.start[reduced_offset(params, position + lane)];
        folded = from_lane(count, folded, absorb(folded, tile_at(&vector, 1, position)));
        if (ANY_LANE(ranks_of(vector) > SPLAT(rank_lanes, list->ranks[K - 1])))
            offer_lanes(list, ranks_of(vector), list->ranks[K - 1], position);
    }
    return folded;
}

/* Starts `list` with these positions of the row. Lane 0 of the result is their fused state. */
FUNCTION state scan_along(const reduce_params *params, row_view row, range positions,
                          top_list *list) {
    const long long tiles_end = positions.end - (positions.end - positions.begin) % TILE_ELEMENTS;
    list_clear(list);
    state levels[LEVELS];
    cascade_start(levels, 1);
    count_type steps = 0;
    for (range chunk = {positions.begin, 0}; chunk.begin < tiles_end; chunk.begin = chunk.end) {
        chunk.end = smaller(chunk.begin + CHUNK_TILES * TILE_ELEMENTS, tiles_end);
        scan_chunk(params, row, chunk, list, levels, &steps);
    }
    state total = merge(cascade_total(levels, 1),
                        scan_rest(params, row, (range){tiles_end, positions.end}, list));
    for (int lanes = LANES; lanes > 1; lanes /= 2)
        total = merge(alternate_lanes(total, total, 0), alternate_lanes(total, total, 1));
    return total;
}
