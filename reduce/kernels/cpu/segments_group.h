/* A group is LANES neighbouring ragged rows, which end up with one in each lane. */
#include "cpu/along.h"
#include "cpu/segments_across.h"
#include "cpu/segments_store.h"

/* Up to this, a row needs no cascade, and is too short to read in several streams. */
enum { MEDIUM_LENGTH = (CASCADE_TOP - UNROLL) * UNROLL * LANES };

static __attribute__((noinline)) state fold_long_row(const reduce_params *params, extent row_begin,
                                                     extent from, extent to) {
    const element *row = params->input;
    return fold_row(params, row + row_begin * INNER_REDUCED_AXIS(params).stride,
                    (range){from - row_begin, to - row_begin});
}

/* Not inlined, which saves more in compiling than the call costs a row of several vectors. */
static __attribute__((noinline)) state fold_along(const reduce_params *params, extent begin,
                                                  extent end) {
    if (end - begin > MEDIUM_LENGTH)
        return fold_long_row(params, begin, begin, end);
    state folded = identity();
    long long at = begin;
    for (; end - at > UNROLL * LANES; at += UNROLL * LANES)
        folded = absorb_vectors(params, folded, params->input, -begin, at, UNROLL);
    for (; end - at > LANES; at += LANES)
        folded = absorb_vectors(params, folded, params->input, -begin, at, 1);
    return absorb_tail(params, folded, params->input, -begin, end, end - at);
}

FUNCTION i64_lanes load_offsets(const long long *offsets) {
    i64_lanes loaded;
    __builtin_memcpy(&loaded, offsets, sizeof loaded);
    return loaded;
}

/* What a group's lengths are like. */
typedef struct survey {
    unsigned long long short_bits; /* the lengths below SHORT_LENGTH, joined by or */
    unsigned long long long_lanes; /* a bit for each other row */
    bool decreases;
} survey;

FUNCTION unsigned long long length_at(const long long *offsets, int lane) {
    return (unsigned long long)offsets[lane + 1] - (unsigned long long)offsets[lane];
}

FUNCTION survey survey_lengths(const long long *offsets) {
    unsigned long long all_bits = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        all_bits |= length_at(offsets, lane);
    if (all_bits < SHORT_LENGTH)
        return (survey){.short_bits = all_bits};
    survey found = {.decreases = all_bits >> 56}; /* below that, lengths add up without wrapping */
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const unsigned long long is_long = length_at(offsets, lane) >= SHORT_LENGTH;
        found.long_lanes |= is_long << lane;
        found.short_bits |= length_at(offsets, lane) & (is_long - 1);
    }
    return found;
}

/* Folds and stores a whole group if most of its rows are short, and its offsets run in order from
 * `next` to at most `limit`. Tells whether it did. */
FUNCTION bool try_short_group(const reduce_params *params, extent first, extent next,
                              extent limit) {
    const long long *offsets = params->offsets + first;
    if (!CONTIGUOUS || offsets[0] != next || offsets[LANES] > limit)
        return false;
    const survey rows = survey_lengths(offsets);
    if (rows.decreases || __builtin_popcountll(rows.long_lanes) > LANES / 4)
        return false;
    prefetch((const element *)params->input + next, params->ahead, STRIP / 4 * LANES);
    const i64_lanes lengths = load_offsets(offsets + 1) - load_offsets(offsets);
    state totals = fold_across(params, offsets, RESIZE(signed_word, lengths & (SHORT_LENGTH - 1)),
                               (int)rows.short_bits);
    for (unsigned long long left = rows.long_lanes; left; left &= left - 1) {
        const int lane = __builtin_ctzll(left);
        state along = fold_along(params, (extent)offsets[lane], (extent)offsets[lane + 1]);
        totals = where(LANE_NUMBERS(signed_word) == SPLAT(signed_word, lane),
                       rows_into_lanes(&along, 1), totals);
    }
    store_group(params, first, LANES, lengths, totals);
    return true;
}

/* Any other group, of `count` rows. Gives the element after them. */
FUNCTION extent fold_group(const reduce_params *params, extent first, int count, extent next,
                           extent limit) {
    state states[LANES];
    i64_lanes lengths = {0};
    for (int lane = 0; lane < count; lane++) {
        const extent end = clamped(*offset_address(params, first + lane + 1), next, limit);
        states[lane] = fold_along(params, next, end);
        lengths[lane] = end - next;
        next = end;
    }
    store_group(params, first, count, lengths, rows_into_lanes(states, count));
    return next;
}
