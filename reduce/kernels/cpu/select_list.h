/* A row's best elements so far, and where they go. Elements join in the order of their positions,
 * so one must beat another outright to pass it. Those of the lowest value never join: they are all
 * that is left if a list ends short, so their positions follow from those of the others. */
#include "cpu/vectors.h"
#include "ragged.h"
#include "values/extremum.h"

typedef __typeof__(((rank_lanes){0})[0]) one_rank; /* levelled */

typedef struct top_list {
    long long positions[K];
    one_rank ranks[K];
    int count; /* the places after these hold the lowest rank */
} top_list;

typedef struct row_view {
    const element *start;
    long long length;
    long long output; /* its place among the outputs */
} row_view;

FUNCTION row_view row_of(const reduce_params *params, long long row) {
    const place found = kept_place(params, row);
    return (row_view){(const element *)params->input + found.input, params->reduced_count,
                      found.output};
}

FUNCTION rank_lanes ranks_of(element_bits elements) {
    return rank_level(rank_of(elements, false));
}

FUNCTION void list_clear(top_list *list) {
    list->count = 0;
    for (int place = 0; place < K; place++)
        list->ranks[place] = RANK_LOWEST[0];
}

FUNCTION void list_offer(top_list *list, one_rank rank, long long position) {
    if (rank <= list->ranks[K - 1])
        return;
    list->count += list->count < K;
    int place = list->count - 1;
    for (; place > 0 && rank > list->ranks[place - 1]; place--) {
        list->ranks[place] = list->ranks[place - 1];
        list->positions[place] = list->positions[place - 1];
    }
    list->ranks[place] = rank;
    list->positions[place] = position;
}

/* A short list goes on with the lowest value, at the first positions that it lacks. */
static void complete_list(top_list *list, long long length) {
    unsigned long long listed = 0;
    int place = 0;
    for (; place < list->count; place++)
        listed |= list->positions[place] < 64 ? 1ull << list->positions[place] : 0;
    for (int position = 0; place < K; position++)
        if (!(listed >> position & 1))
            list->positions[place++] = position < length ? position : -1;
}

/* Only the input knows the sign of a zero. Bad offsets can list a position past the row. */
FUNCTION rank_lanes signed_zeros(const reduce_params *params, row_view row, rank_lanes ranks,
                                 const long long *positions) {
    const rank_lanes zero = ranks_of(SPLAT(element_bits, 0));
    if (ELEMENT_KIND != KIND_FLOAT || !ANY_LANE(ranks == zero))
        return ranks;
    element_bits elements = rank_element(ranks, false);
    ROLLED
    for (int lane = 0; lane < LANES; lane++)
        if (ranks[lane] == zero[0] && positions[lane] < row.length)
            elements[lane] = row.start[reduced_offset(params, positions[lane])];
    return rank_of(elements, false);
}

FUNCTION void store_values(const reduce_params *params, row_view row, const top_list *list,
                           void *values) {
    UNROLLED
    for (int place = 0; place < K; place += LANES) {
        const int count = smaller(LANES, K - place);
        rank_lanes ranks =
            EACH_LANE(rank_lanes, lane_ < count ? list->ranks[place + lane_] : RANK_LOWEST[0]);
        extremum_state best = {signed_zeros(params, row, ranks, list->positions + place)};
        extremum_result results = extremum_finish(best, false);
        __builtin_memcpy((char *)values + (row.output * K + place) * sizeof results[0], &results,
                         count * sizeof results[0]);
    }
}

/* `totals` holds the row's fused states in lane `lane`. */
static void store_row(const reduce_params *params, row_view row, top_list *list,
                      const state *totals, int lane) {
    if (list->count < K)
        complete_list(list, row.length);
#if TOPK_OUTPUT >= 0
    store_values(params, row, list, params->outputs[TOPK_OUTPUT]);
#endif
#if ARGTOPK_OUTPUT >= 0
    __builtin_memcpy((long long *)params->outputs[ARGTOPK_OUTPUT] + row.output * K, list->positions,
                     sizeof list->positions);
#endif
    const counts reduced = counts_of_row(params, row.length);
#define STORE(op, number, bytes)                                             \
    {                                                                        \
        OF(unsigned, bytes) results = op##_finish(totals->of_##op, reduced); \
        ((__typeof__(results[0]) *)params->outputs[number])[row.output] =    \
            GIVES_POSITIONS(number) && row.length == 0 ? -1 : results[lane]; \
    }
    OPS(STORE)
#undef STORE
}

/* A part of a row waits for the second launch in a slot of the partials and of the workspace. */
FUNCTION void leave_part(const reduce_params *params, long long slot, const top_list *list,
                         const state *totals, int lane) {
    ((top_list *)params->partials)[slot] = *list;
    state *partial = (state *)params->workspace + slot;
#define FIELD(member, type, name) partial->member.name = SPLAT(type, totals->member.name[lane]);
    EACH_FIELD
#undef FIELD
}

/* Joins a row's parts, which lie in the order of their positions, and stores it. */
FUNCTION void store_parts(const reduce_params *params, row_view row, long long first_slot,
                          long long count) {
    top_list *lists = (top_list *)params->partials + first_slot;
    state *states = (state *)params->workspace + first_slot;
    for (const top_list *part = lists + 1; part < lists + count; part++)
        for (int place = 0; place < K && part->ranks[place] > lists->ranks[K - 1]; place++)
            list_offer(lists, part->ranks[place], part->positions[place]);
    merge_pairwise(states, count, 1);
    store_row(params, row, lists, states, 0);
}

/* Stores a plain row's results, or leaves one part of them. */
FUNCTION void deliver(const reduce_params *params, long long row, long long part, top_list *list,
                      const state *totals, int lane) {
    if (SPLIT)
        leave_part(params, row * params->parts.value + part, list, totals, lane);
    else
        store_row(params, row_of(params, row), list, totals, lane);
}
