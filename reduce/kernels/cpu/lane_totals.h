/* Merging across lanes, neighbours first. */
#ifndef REDUCE_CPU_LANE_TOTALS_H
#define REDUCE_CPU_LANE_TOTALS_H

#include "cpu/vectors.h"

/* Lanes in 16 bytes, within which shuffles are cheapest. */
enum { NEAR_LANES = LANES * 16 < VECTOR_BYTES ? 1 : LANES * 16 / VECTOR_BYTES };

/* Within each `scope` lanes: the even or the odd runs of `run` lanes, of a and then of b. */
#define UNZIP_LANE(lane, scope, run, odd)                              \
    ((lane) / (scope) * (scope) + (lane) % (scope)*2 / (scope)*LANES + \
     ((lane) / (run)*2 + (odd)) * (run) % (scope) + (lane) % (run))

FUNCTION state unzip(state a, state b, int scope, int run, int odd) {
#define FIELD(member, type, name) \
    a.member.name = SHUFFLE(a.member.name, b.member.name, UNZIP_LANE(lane_, scope, run, odd));
    EACH_FIELD
#undef FIELD
    return a;
}

FUNCTION state merge_unzipped(state a, state b, int scope, int run) {
    return merge(unzip(a, b, scope, run, 0), unzip(a, b, scope, run, 1));
}

/* Merges each pair of neighbouring lanes: those of a fill the low half, and those of b the high. */
FUNCTION state merge_neighbours(state a, state b) {
    return merge(alternate_lanes(a, b, 0), alternate_lanes(a, b, 1));
}

FUNCTION long long halve_states(state *states, long long count, int scope, int run) {
    for (long long at = 0; at < count; at += 2) {
        state a = states[at], b = states[smaller(at + 1, count - 1)];
        states[at / 2] = merge_unzipped(a, b, scope, run);
    }
    return (count + 1) / 2;
}

/* Lane i gets the total of the lanes of states[i], for up to LANES states, which it overwrites. */
FUNCTION state rows_into_lanes(state *states, long long count) {
    for (int lanes = NEAR_LANES; lanes > 1; lanes /= 2)
        count = halve_states(states, count, NEAR_LANES, 1);
    for (int runs = LANES / NEAR_LANES; runs > 1; runs /= 2)
        count = halve_states(states, count, LANES, NEAR_LANES);
    return states[0];
}

/* The same for exactly LANES states, unrolled for a hot loop. */
FUNCTION state batch_into_lanes(const state *batch) {
    state merged[LANES];
    merged[0] = batch[0];
    UNROLLED
    for (int level = 0; level < __builtin_ctz(LANES); level++) {
        const bool near = 1 << level < NEAR_LANES;
        const state *states = level ? merged : batch;
        UNROLLED
        for (int at = 0; at < LANES >> level; at += 2)
            merged[at / 2] = merge_unzipped(states[at], states[at + 1], near ? NEAR_LANES : LANES,
                                            near ? 1 : NEAR_LANES);
    }
    return merged[0];
}

#endif
