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

/* Gives the one that is then in the last place. */
static inline contender insert(summary *places, int count, contender newcomer) {
    int at = count - 1;
    for (; at > 0 && beats(newcomer, places[at - 1].best); at--)
        places[at].best = places[at - 1].best;
    places[at].best = newcomer;
    return places[count - 1].best;
}

static void extend(const question *asked, const sample *part, summary *places) {
    const element_format format = *asked->input;
    const reduce_op op = asked->op;
    const sample row = *part;
    contender last = places[asked->places - 1].best;
    /* From its better end, sorted data displaces nothing. */
    bool backwards = asked->places > 1 && row.count > 1 &&
                     merit_of(asked, row.bits[row.count - 1]) > merit_of(asked, row.bits[0]);
    for (int step = 0; step < row.count; step++) {
        int i = backwards ? row.count - 1 - step : step;
        contender next = {merit_in(op, &format, row.bits[i]), row.bits[i],
                          row.first_index + row.indices[i]};
        if (beats(next, last))
            last = insert(places, asked->places, next);
    }
}

static void summarise(const question *asked, const sample *part, summary *places) {
    element_bits padding = asked->op == REDUCE_ABSMAX ? 0 : element_lowest(asked->input);
    for (int at = 0; at < asked->places; at++)
        places[at].best = (contender){0, padding, VACANT};
    extend(asked, part, places);
}

static void merge(const question *asked, summary *into, const summary *other) {
    contender ours[REDUCE_MAX_K];
    for (int at = 0, taken = 0; at < asked->places; at++) {
        ours[at] = into[at].best;
        contender theirs = other[at - taken].best;
        into[at].best = beats(theirs, ours[taken]) ? theirs : ours[taken++];
    }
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
