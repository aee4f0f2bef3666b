/* A group's pass over its share of a row. A tile is UNROLL lines for each lane, GROUP lines apart.
 * Lines start on their own boundaries, so a row's first and last may stick out of it. */
#include "gpu/select_list.h"

enum { LANE_ELEMENTS = UNROLL * LINE, TILE_ELEMENTS = GROUP * LANE_ELEMENTS };

/* Lanes without a row have one of no elements. */
typedef struct row_view {
    const element_bits *start;
    count_type length;
    count_type number; /* among the rows; past the last if there is no row */
} row_view;

FUNCTION element_bits load_element(const reduce_params *params, row_view row, count_type position) {
    return warp_load_readonly(row.start + (LINE > 1 ? position : reduced_offset(params, position)));
}

FUNCTION element_line load_whole_line(const reduce_params *params, row_view row,
                                      count_type position) {
    const element_bits *start =
        row.start + (LINE > 1 ? position : reduced_offset(params, position));
    return warp_load_readonly((const element_line *)start);
}

/* Positions before the row's start have wrapped round, so one test finds both ends. */
FUNCTION bool row_holds(row_view row, count_type first, count_type last) {
    return first < row.length && last < row.length;
}

/* What lies outside the row reads as the lowest value. */
FUNCTION element_line load_any_line(const reduce_params *params, row_view row, count_type first) {
    if (LINE > 1 && row_holds(row, first, first + LINE - 1))
        return load_whole_line(params, row, first);
    element_line line = {{0}};
    UNROLLED
    for (int j = 0; j < LINE; j++) {
        element_bits element =
            first + j < row.length ? load_element(params, row, first + j) : element_of_key(0);
        line.at[j / WORD_ELEMENTS] |= (packed_word)element
                                      << 8 * ELEMENT_BYTES * (j % WORD_ELEMENTS);
    }
    return line;
}

FUNCTION count_type position_in_tile(count_type first, unsigned place) {
    return first + place / LINE * (GROUP * LINE) + place % LINE;
}

FUNCTION list_word key_of_rank(rank_lanes rank) {
    return key_of(rank_element(rank, false));
}

/* Removes the first of a lane's elements that has the rank `best`, and gives its place. */
FUNCTION unsigned take_best(rank_lanes *ranks, rank_lanes best) {
    unsigned place = LANE_ELEMENTS - 1;
    UNROLLED
    for (int j = LANE_ELEMENTS - 2; j >= 0; j--)
        place = RANK_BEATS(best, ranks[j]) ? place : j;
    UNROLLED
    for (int j = 0; j < LANE_ELEMENTS; j++)
        ranks[j] = place == (unsigned)j ? RANK_LOWEST : ranks[j];
    return place;
}

/* Most tiles cost one maximum: they follow all that is listed, so they must beat the k-th outright.
 * Otherwise each lane offers its elements best first, which bounds the work on rising input. */
FUNCTION void offer_tile(top_list *list, tile elements) {
    rank_lanes best = rank_level(tile_rank(elements, false));
    list_word key = key_of_rank(best);
    if (!in_any_lane(key > list->kth.key))
        return;
    rank_lanes ranks[LANE_ELEMENTS];
    UNROLLED
    for (int j = 0; j < LANE_ELEMENTS; j++)
        ranks[j] = rank_level(rank_of(elements.at[j], false));
    bool taken;
    do {
        count_type position = position_in_tile((count_type)elements.first, take_best(ranks, best));
        candidate offered = {key, (list_word)position};
        best = ranks[0];
        UNROLLED
        for (int j = 1; j < LANE_ELEMENTS; j++)
            best = rank_higher(best, ranks[j]);
        key = key_of_rank(best);
        taken = list_offer(list, offered);
    } while (taken && in_any_lane(key > 0 && key >= list->kth.key));
}

/* The fused ops' state of a tile that sticks out of its row. Loading it again, from the nearest
 * cache, lets these loops stay rolled. */
FUNCTION state fold_cut_tile(const reduce_params *params, row_view row, count_type first) {
    state folded = identity();
    for (unsigned place = 0; FUSED && place < LANE_ELEMENTS;) {
        const count_type position = position_in_tile(first, place);
        element_bits elements[LINE];
        if (LINE > 1 && place % LINE == 0 && row_holds(row, position, position + LINE - 1)) {
            const element_line line = load_whole_line(params, row, position);
            unpack(line.at, LINE, elements);
            folded = absorb(folded, spaced_tile(elements, LINE, (index_lanes)position, 1));
            place += LINE;
            continue;
        }
        if (position < row.length) {
            elements[0] = load_element(params, row, position);
            folded = absorb(folded, spaced_tile(elements, 1, (index_lanes)position, 0));
        }
        place++;
    }
    return folded;
}

/* Takes tiles `share`, share + shares, ... into the list, and gives this lane's fused state. */
FUNCTION state scan_row(const reduce_params *params, row_view row, count_type share,
                        count_type shares, top_list *list) {
    const unsigned skew = (unsigned)((unsigned long long)row.start / ELEMENT_BYTES) % LINE;
    state levels[LEVELS];
    cascade_start(levels, 1);
    count_type steps = 0;
    for (count_type base = share * TILE_ELEMENTS; in_any_lane(base < row.length + skew);
         base += shares * TILE_ELEMENTS) {
        const count_type first = base + group_member() * LINE - skew;
        const bool whole = row_holds(row, first, position_in_tile(first, LANE_ELEMENTS - 1));
        element_line lines[UNROLL];
        if (whole) {
            UNROLLED
            for (int i = 0; i < UNROLL; i++)
                lines[i] = load_whole_line(params, row, first + i * (GROUP * LINE));
        } else {
            UNROLLED
            for (int i = 0; i < UNROLL; i++)
                lines[i] = load_any_line(params, row, first + i * (GROUP * LINE));
        }
        element_bits unpacked[LANE_ELEMENTS];
        UNROLLED
        for (int i = 0; i < UNROLL; i++)
            unpack(lines[i].at, LINE, unpacked + i * LINE);
        const tile elements = {unpacked, LANE_ELEMENTS, LINE, (index_lanes)first, GROUP * LINE};
        if (whole)
            levels[0] = absorb(levels[0], elements);
        else
            levels[0] = merge(levels[0], fold_cut_tile(params, row, first));
        cascade_carry(levels, 1, ++steps);
        offer_tile(list, elements);
    }
    return cascade_total(levels, 1);
}
