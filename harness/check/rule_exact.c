/* Arithmetic with one right answer: on integers, truth values and counts. */
#include "check/rule.h"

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
    reference_exactly(element_convert(bits, asked->acc->dtype, asked->result->dtype), answer);
}

const rule wrapping_rule = {summarise_wrapping, merge_wrapping, finish_wrapping, NULL};

/* ---- any, all and count_nonzero ---- */

static void summarise_truth(const question *asked, const sample *part, summary *result) {
    uint64_t count = 0;
    for (int i = 0; i < part->count; i++)
        count += !element_is_zero(asked->input, part->bits[i]);
    result->whole = asked->op == REDUCE_ALL ? (uint64_t)part->count - count : count;
}

static void finish_truth(const question *asked, const summary *row, reference *answer) {
    reference_exactly(asked->op == REDUCE_COUNT_NONZERO
                          ? row->whole
                          : (row->whole != 0) == (asked->op == REDUCE_ANY),
                      answer);
}

const rule truth_rule = {summarise_truth, merge_wrapping, finish_truth, NULL};
