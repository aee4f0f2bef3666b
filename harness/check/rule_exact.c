/* The ops with one right answer: integer arithmetic, extrema and their indices, truth and counts.
 */
#include "check/rule.h"

static void exactly(element_bits bits, reference *answer) {
    answer->exact = true;
    answer->bits = bits;
}

/* ---- sum, sumsq, l1 and prod with an integer or bool accumulator ---- */

static uint64_t term_of(const question *asked, element_bits bits) {
    const element_format *input = asked->input, *acc = asked->acc;
    bits = is_float(input) ? element_convert(bits, input->dtype, acc->dtype)
                           : element_of_whole(acc, (int64_t)whole_of_element(input, bits));
    if (asked->op == REDUCE_SUMSQ)
        return bits * bits;
    element_bits flip = asked->op == REDUCE_L1 ? element_sign_fill(acc, bits) : 0;
    return (bits ^ flip) - flip;
}

/* A bool's terms are 0 and 1, so their sum is 0 only if all are. */
static uint64_t combine(const question *asked, uint64_t a, uint64_t b) {
    return asked->op == REDUCE_PROD ? a * b : a + b;
}

static void summarise_wrapping(const question *asked, const sample *part, summary *result) {
    uint64_t whole = asked->op == REDUCE_PROD;
    for (int i = 0; i < part->count; i++)
        whole = combine(asked, whole, term_of(asked, part->bits[i]));
    result->whole = whole;
}

static void merge_wrapping(const question *asked, summary *into, const summary *other) {
    into->whole = combine(asked, into->whole, other->whole);
}

static void finish_wrapping(const question *asked, const summary *row, reference *answer) {
    element_bits bits = element_of_whole(asked->acc, (int64_t)row->whole);
    exactly(element_convert(bits, asked->acc->dtype, asked->result->dtype), answer);
}

const rule wrapping_rule = {summarise_wrapping, merge_wrapping, finish_wrapping};

/* ---- min, max, absmax, argmin and argmax ---- */

static bool gives_index(const question *asked) {
    return asked->op == REDUCE_ARGMIN || asked->op == REDUCE_ARGMAX;
}

static element_bits magnitude_of(const element_format *format, element_bits bits) {
    element_bits flip = element_sign_fill(format, bits);
    return is_float(format) ? bits & ~format->sign : ((bits ^ flip) - flip) & format->mask;
}

/* The element of highest merit wins; of those, the first. */
static uint64_t merit_of(const question *asked, element_bits bits) {
    const element_format *format = asked->input;
    if (element_is_nan(format, bits))
        return UINT64_MAX;
    if (format->kind == WARP_KIND_BOOL)
        bits = bits != 0;
    if (asked->op == REDUCE_ABSMAX)
        return magnitude_of(format, bits);
    uint64_t rank =
        element_rank(format, gives_index(asked) && element_is_zero(format, bits) ? 0 : bits);
    return asked->op == REDUCE_MIN || asked->op == REDUCE_ARGMIN ? ~rank : rank;
}

static void summarise_selection(const question *asked, const sample *part, summary *result) {
    uint64_t best = 0;
    int64_t first = INT64_MAX;
    int at = 0;
    for (int i = 0; i < part->count; i++) {
        uint64_t merit = merit_of(asked, part->bits[i]);
        bool wins = (merit > best) | ((merit == best) & (part->indices[i] < first));
        if (wins) {
            best = merit;
            first = part->indices[i];
            at = i;
        }
    }
    result->best.merit = best;
    result->best.bits = part->count ? part->bits[at] : 0;
    result->best.index = part->count ? part->first_index + first : 0;
}

static void merge_selection(const question *asked, summary *into, const summary *other) {
    (void)asked;
    if (other->best.merit > into->best.merit ||
        (other->best.merit == into->best.merit && other->best.index < into->best.index))
        into->best = other->best;
}

static void finish_selection(const question *asked, const summary *row, reference *answer) {
    warp_dtype dtype = asked->input->dtype;
    element_bits bits = row->best.bits;
    if (gives_index(asked)) {
        exactly((element_bits)row->best.index, answer);
        return;
    }
    if (asked->op == REDUCE_ABSMAX) {
        bits = magnitude_of(asked->input, bits);
        dtype = asked->input->kind == WARP_KIND_SIGNED ? WARP_U64 : dtype;
    }
    exactly(element_convert(bits, dtype, asked->result->dtype), answer);
}

const rule selection_rule = {summarise_selection, merge_selection, finish_selection};

/* ---- any, all and count_nonzero ---- */

static void summarise_truth(const question *asked, const sample *part, summary *result) {
    uint64_t count = 0;
    for (int i = 0; i < part->count; i++)
        count += !element_is_zero(asked->input, part->bits[i]);
    result->whole = asked->op == REDUCE_ALL ? (uint64_t)part->count - count : count;
}

static void finish_truth(const question *asked, const summary *row, reference *answer) {
    exactly(asked->op == REDUCE_COUNT_NONZERO ? row->whole
                                              : (row->whole != 0) == (asked->op == REDUCE_ANY),
            answer);
}

const rule truth_rule = {summarise_truth, merge_wrapping, finish_truth};
