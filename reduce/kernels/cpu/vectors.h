/* Moving elements, states and results between memory and lanes. */
#ifndef REDUCE_VECTORS_H
#define REDUCE_VECTORS_H

#include "common.h"

typedef __typeof__(((element_bits){0})[0]) element;

#define LANE_NUMBERS(type) EACH_LANE(type, lane_)

FUNCTION long long smaller(long long a, long long b) {
    return a < b ? a : b;
}

FUNCTION element_bits load_lanes(const element *start) {
    element_bits loaded;
    __builtin_memcpy(&loaded, start, sizeof loaded);
    return loaded;
}

enum { CACHE_LINE_ELEMENTS = 64 / ELEMENT_BYTES };

/* Asks for `count` elements, `ahead` elements after `start`, which need not exist. */
FUNCTION void prefetch(const element *start, long long ahead, int count) {
    UNROLLED
    for (int at = 0; PREFETCHES && at < count; at += CACHE_LINE_ELEMENTS)
        __builtin_prefetch(
            (const void *)((unsigned long long)start + (ahead + at) * sizeof *start));
}

/* Runs a statement for each power of two below UNROLL, largest first, as the constant `count`. */
#define FOR_SHORTER_TILES(count, ...) \
    WITH_TILE(count, 8, __VA_ARGS__); \
    WITH_TILE(count, 4, __VA_ARGS__); \
    WITH_TILE(count, 2, __VA_ARGS__); \
    WITH_TILE(count, 1, __VA_ARGS__)
#define WITH_TILE(count, value, ...) \
    if ((value) < UNROLL) {          \
        enum { count = (value) };    \
        __VA_ARGS__                  \
    }

/* `changed` in the lanes from `first_lane` up, and `unchanged` below them. */
FUNCTION state from_lane(long long first_lane, state changed, state unchanged) {
#define FIELD(member, type, name)                                                   \
    changed.member.name =                                                           \
        SELECT(PRECEDES(LANE_NUMBERS(signed_word), SPLAT(signed_word, first_lane)), \
               unchanged.member.name, changed.member.name);
    EACH_FIELD
#undef FIELD
    return changed;
}

/* Lanes `start`, start + 2, ... of a, then of b. */
FUNCTION state alternate_lanes(state a, state b, int start) {
#define FIELD(member, type, name) \
    a.member.name = SHUFFLE(a.member.name, b.member.name, 2 * lane_ + start);
    EACH_FIELD
#undef FIELD
    return a;
}

/* Merges `count` states pairwise, `pitch` apart, into the first. */
static void merge_pairwise(state *states, long long count, long long pitch) {
    for (long long distance = 1; distance < count; distance *= 2)
        for (long long at = 0; at + distance < count; at += 2 * distance)
            states[at * pitch] = merge(states[at * pitch], states[(at + distance) * pitch]);
}

/* Whether LANES outputs from `first` are neighbours along the innermost kept axis. */
FUNCTION bool in_one_run(const reduce_params *params, long long first) {
    divisor length = INNER_KEPT_AXIS(params).length;
    return (KEPT_RANK > 1 ? (long long)divide(first, length).remainder : first) + LANES <=
           length.value;
}

/* Writes the first `count` lanes, as outputs `first` onwards. */
FUNCTION void store_outputs(const reduce_params *params, long long first, long long count,
                            state totals) {
    const long long step = INNER_KEPT_AXIS(params).output_stride;
    bool in_run = count == LANES && in_one_run(params, first);
    long long start = kept_place(params, first).output;
#define STORE(op, number, bytes)                                                                 \
    {                                                                                            \
        OF(unsigned, bytes) results = op##_finish(totals.of_##op, counts_of(params));            \
        __typeof__(results[0]) *output = params->outputs[number];                                \
        if (in_run && step == 1)                                                                 \
            __builtin_memcpy(output + start, &results, sizeof results);                          \
        else                                                                                     \
            for (long long lane = 0; lane < count; lane++)                                       \
                output[in_run ? start + lane * step : kept_place(params, first + lane).output] = \
                    results[lane];                                                               \
    }
    OPS(STORE)
#undef STORE
}

/* For walks whose item is LANES outputs, one in each lane. Spare lanes repeat the last output. */
FUNCTION void find_rows(const reduce_params *params, long long first, const element **rows) {
    if (in_one_run(params, first)) {
        const element *start = (const element *)params->input + kept_place(params, first).input;
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            rows[lane] = start + lane * INNER_KEPT_AXIS(params).stride;
        return;
    }
    for (int lane = 0; lane < LANES; lane++) {
        long long output = smaller(first + lane, params->output_count - 1);
        rows[lane] = (const element *)params->input + kept_place(params, output).input;
    }
}

FUNCTION void finish_lanes(const reduce_params *params, long long item, state *states) {
    long long first = item * LANES;
    store_outputs(params, first, smaller(LANES, params->output_count - first), states[0]);
}

typedef struct range {
    long long begin, end;
} range;

/* A part's share of `count` things, in whole multiples of `unit` but for the last. */
FUNCTION range part_of(const reduce_params *params, long long part, long long count,
                       long long unit) {
    if (!SPLIT)
        return (range){0, count};
    long long units = (count + unit - 1) / unit;
    long long share = (units + params->parts.value - 1) / params->parts.value * unit;
    return (range){smaller(part * share, count), smaller((part + 1) * share, count)};
}

#endif
