/* The highest rank so far and the first position that holds it: the state of argmin and argmax. */
#ifndef REDUCE_LEADER_H
#define REDUCE_LEADER_H

#include "values/rank.h"

#define leader_FIELDS(FIELD, op) FIELD(op, rank_lanes, rank) FIELD(op, index_lanes, position)
STATE(leader);

/* If nothing ever beats this, all elements are equal, and position 0 is the answer. */
FUNCTION leader_state leader_identity(void) {
    leader_state none = {RANK_LOWEST, SPLAT(index_lanes, 0)};
    return none;
}

FUNCTION leader_state leader_challenge(leader_state leader, tile elements, rank_lanes rank,
                                       signed_word place) {
    signed_word within_run = place & SPLAT(signed_word, elements.run - 1);
    signed_word run = (signed_word)((unsigned_word)place / SPLAT(unsigned_word, elements.run));
    index_lanes position =
        elements.first + RESIZE(index_lanes, run) * elements.jump + RESIZE(index_lanes, within_run);
    leader.position = SELECT(RANK_BEATS(rank, leader.rank), position, leader.position);
    leader.rank = rank_higher(rank, leader.rank);
    return leader;
}

#if ELEMENT_KIND != KIND_FLOAT && WORD_BYTES > ELEMENT_BYTES

/* The word has room for the place below the rank, so one maximum finds both. */
FUNCTION leader_state leader_absorb(leader_state leader, tile elements, bool reversed) {
    signed_word best = SPLAT(signed_word, 0);
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        signed_word key =
            (signed_word)rank_of(elements.at[j], reversed) * MAX_TILE + (MAX_TILE - 1 - j);
        best = j ? LARGER(best, key) : key;
    }
    signed_word low = best & (MAX_TILE - 1);
    return leader_challenge(leader, elements, (rank_lanes)((best - low) / MAX_TILE),
                            MAX_TILE - 1 - low);
}

#else

/* Finds the tile's best rank first, and looks for its place only if it takes the lead. */
FUNCTION leader_state leader_absorb(leader_state leader, tile elements, bool reversed) {
    rank_lanes best = rank_level(tile_rank(elements, reversed));
    if (!ANY_LANE(RANK_BEATS(best, leader.rank)))
        return leader;
    signed_word place = SPLAT(signed_word, elements.count - 1);
    UNROLLED
    for (int j = elements.count - 2; j >= 0; j--) {
        rank_lanes rank = rank_level(rank_of(elements.at[j], reversed));
        place = SELECT(RANK_BEATS(best, rank), place, SPLAT(signed_word, j));
    }
    return leader_challenge(leader, elements, best, place);
}

#endif

FUNCTION leader_state leader_merge(leader_state a, leader_state b) {
    index_lanes first = SELECT(PRECEDES(b.position, a.position), b.position, a.position);
    first = SELECT(RANK_BEATS(a.rank, b.rank), a.position, first);
    a.position = SELECT(RANK_BEATS(b.rank, a.rank), b.position, first);
    a.rank = rank_higher(a.rank, b.rank);
    return a;
}

FUNCTION i64_bits leader_finish(leader_state leader, counts reduced) {
    (void)reduced;
    return i64_encode(RESIZE(i64_lanes, leader.position));
}

#endif
