/* The ops that pick elements: extrema, top-k and their indices. An extremum is a top 1. */
#include "check/rule.h"

/* The index in a place that no element has taken. */
static const int64_t VACANT = INT64_MAX;

static bool gives_index(const question *asked) {
    return asked->op == REDUCE_ARGMIN || asked->op == REDUCE_ARGMAX || asked->op == REDUCE_ARGTOPK;
}

static element_bits magnitude_of(const element_format *format, element_bits bits) {
    element_bits flip = element_sign_fill(format, bits);
    return is_float(format) ? bits & ~format->sign : ((bits ^ flip) - flip) & format->mask;
}

static inline uint64_t merit_in(reduce_op op, const element_format *format, element_bits bits) {
    if (element_is_nan(format, bits))
        return UINT64_MAX;
    if (format->kind == WARP_KIND_BOOL)
        bits = bits != 0;
    if (op == REDUCE_ABSMAX)
        return magnitude_of(format, bits);
    bool zeros_tie = op != REDUCE_MIN && op != REDUCE_MAX;
    uint64_t rank = element_rank(format, zeros_tie && element_is_zero(format, bits) ? 0 : bits);
    return op == REDUCE_MIN || op == REDUCE_ARGMIN ? ~rank : rank;
}

uint64_t merit_of(const question *asked, element_bits bits) {
    return merit_in(asked->op, asked->input, bits);
}

static bool beats(contender a, contender b) {
    return (a.merit > b.merit) | ((a.merit == b.merit) & (a.index < b.index));
}

/* The best of a sample that beat the last of a row's places, best first. */
typedef struct shortlist {
    contender entries[REDUCE_MAX_K];
    int count;
} shortlist;

static inline void insert(shortlist *list, int capacity, contender newcomer) {
    list->count += list->count < capacity;
    int at = list->count - 1;
    for (; at > 0 && beats(newcomer, list->entries[at - 1]); at--)
        list->entries[at] = list->entries[at - 1];
    list->entries[at] = newcomer;
}

/* Merges from the back, and drops what finds no place. */
static void admit(const shortlist *list, int capacity, summary *places) {
    for (int ours = capacity - 1, theirs = list->count - 1; theirs >= 0;) {
        int at = ours + theirs + 1;
        contender worst = ours >= 0 && beats(list->entries[theirs], places[ours].best)
                              ? places[ours--].best
                              : list->entries[theirs--];
        if (at < capacity)
            places[at].best = worst;
    }
}

static void extend(const question *asked, const sample *part, summary *places) {
    const element_format format = *asked->input;
    const reduce_op op = asked->op;
    const int capacity = asked->places;
    const sample row = *part;
    contender bar = places[capacity - 1].best;
    shortlist list;
    list.count = 0;
    /* From its better end, sorted data displaces nothing. */
    bool backwards = capacity > 1 && row.count > 1 &&
                     merit_of(asked, row.bits[row.count - 1]) > merit_of(asked, row.bits[0]);
    for (int step = 0; step < row.count; step++) {
        int i = backwards ? row.count - 1 - step : step;
        uint64_t merit = merit_in(op, &format, row.bits[i]);
        if (merit < bar.merit)
            continue;
        contender next = {merit, row.bits[i], row.first_index + row.indices[i]};
        if (!beats(next, bar))
            continue;
        insert(&list, capacity, next);
        if (list.count == capacity)
            bar = list.entries[capacity - 1];
    }
    admit(&list, capacity, places);
}

static void summarise(const question *asked, const sample *part, summary *places) {
    element_bits padding = asked->op == REDUCE_ABSMAX ? 0 : element_lowest(asked->input);
    for (int at = 0; at < asked->places; at++)
        places[at].best = (contender){0, padding, VACANT};
    extend(asked, part, places);
}

static void merge(const question *asked, summary *into, const summary *other) {
    shortlist list;
    for (list.count = 0; list.count < asked->places; list.count++)
        list.entries[list.count] = other[list.count].best;
    admit(&list, asked->places, into);
}

static void finish(const question *asked, const summary *place, reference *answer) {
    warp_dtype dtype = asked->input->dtype;
    element_bits bits = place->best.bits;
    if (gives_index(asked)) {
        reference_exactly((element_bits)(place->best.index == VACANT ? -1 : place->best.index),
                          answer);
        return;
    }
    if (asked->op == REDUCE_ABSMAX) {
        bits = magnitude_of(asked->input, bits);
        dtype = asked->input->kind == WARP_KIND_SIGNED ? WARP_U64 : dtype;
    }
    reference_exactly(element_convert(bits, dtype, asked->result->dtype), answer);
}

const rule selection_rule = {summarise, merge, finish, extend};
