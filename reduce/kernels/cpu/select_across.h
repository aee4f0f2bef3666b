/* The select_across walk: each lane keeps the list of an output of its own, and an element joins it
 * without a branch. An item is VECTORS vectors of neighbouring outputs. */
#include "cpu/select_list.h"

typedef struct lane_lists {
    rank_lanes ranks[K];
    index_lanes positions[K];
    state levels[LEVELS];
    const element *rows[LANES];
    bool adjacent; /* the rows start side by side */
} lane_lists;

FUNCTION void start_lists(const reduce_params *params, long long first, lane_lists *lists) {
    for (int place = 0; place < K; place++) {
        lists->ranks[place] = RANK_LOWEST;
        lists->positions[place] = SPLAT(index_lanes, 0);
    }
    cascade_start(lists->levels, 1);
    find_rows(params, first, lists->rows);
    lists->adjacent = INNER_KEPT_AXIS(params).stride == 1 && in_one_run(params, first);
}

/* From the back, each place takes its neighbour's entry, or the new one, or keeps its own. */
FUNCTION void insert(lane_lists *lists, rank_lanes rank, index_lanes position) {
    index_lanes kept = SELECT(rank > lists->ranks[K - 1], position, lists->positions[K - 1]);
    _Pragma("GCC unroll 8") for (int place = K - 1; place > 0; place--) {
        const rank_lanes above = lists->ranks[place - 1];
        const index_lanes above_position = lists->positions[place - 1];
        lists->ranks[place] = rank_higher(lists->ranks[place], SMALLER(rank, above));
        lists->positions[place] = SELECT(rank > above, above_position, kept);
        kept = SELECT(rank > above, position, above_position);
    }
    lists->ranks[0] = rank_higher(lists->ranks[0], rank);
    lists->positions[0] = kept;
}

FUNCTION void scan_tile(const reduce_params *params, lane_lists *lists, long long position,
                        int count) {
    element_bits vectors[UNROLL];
    UNROLLED
    for (int i = 0; i < count; i++) {
        const long long offset = reduced_offset(params, position + i);
        prefetch(lists->rows[(position + i) % LANES] + offset, params->ahead, 1);
        vectors[i] = lists->adjacent ? load_lanes(lists->rows[0] + offset)
                                     : EACH_LANE(element_bits, lists->rows[lane_][offset]);
    }
    const tile elements = spaced_tile(vectors, count, SPLAT(index_lanes, position), 1);
    lists->levels[0] = absorb(lists->levels[0], elements);
    if (!ANY_LANE(rank_level(tile_rank(elements, false)) > lists->ranks[K - 1]))
        return;
    ROLLED
    for (int i = 0; i < count; i++) {
        const rank_lanes rank = ranks_of(vectors[i]);
        if (ALWAYS_INSERTS || ANY_LANE(rank > lists->ranks[K - 1]))
            insert(lists, rank, SPLAT(index_lanes, position + i));
    }
}

FUNCTION void deliver_lanes(const reduce_params *params, long long first, long long part,
                            const lane_lists *lists) {
    const state totals = cascade_total(lists->levels, 1);
    for (int lane = 0; lane < smaller(LANES, params->output_count - first); lane++) {
        top_list list;
        list.count = 0;
        for (int place = 0; place < K; place++) {
            list.count += lists->ranks[place][lane] > RANK_LOWEST[0];
            list.ranks[place] = lists->ranks[place][lane];
            list.positions[place] = lists->positions[place][lane];
        }
        deliver(params, first + lane, part, &list, &totals, lane);
    }
}

FUNCTION void select_in_item(const reduce_params *params, long long item, long long part) {
    const long long first = item * (VECTORS * LANES);
    const int vectors = smaller(VECTORS, (params->output_count - first + LANES - 1) / LANES);
    lane_lists lists[VECTORS];
    for (int i = 0; i < vectors; i++)
        start_lists(params, first + i * LANES, lists + i);
    const range positions = part_of(params, part, params->reduced_count, UNROLL);
    long long position = positions.begin;
    for (count_type steps = 1; position + UNROLL <= positions.end; position += UNROLL, steps++)
        for (int i = 0; i < vectors; i++) {
            scan_tile(params, lists + i, position, UNROLL);
            cascade_carry(lists[i].levels, 1, steps);
        }
    for (; position < positions.end; position++)
        for (int i = 0; i < vectors; i++)
            scan_tile(params, lists + i, position, 1);
    for (int i = 0; i < vectors; i++)
        deliver_lanes(params, first + i * LANES, part, lists + i);
}

#include "cpu/select_blocks.h"
