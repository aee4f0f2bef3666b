/* var and std. A twofold mean keeps the deviations precise under a mean of any size. */
#include "check/rule.h"

static void summarise(const question *asked, const sample *part, summary *result) {
    double reals[TILE_MAX_COLUMNS];
    result->seen = sample_to_reals(asked, part, 0, reals);
    number pivot = part->count ? reals[0] : 0, shift = 0, squares = 0;
    for (int i = 1; i < part->count; i++)
        shift += reals[i] - pivot;
    shift /= part->count ? part->count : 1;
    for (int i = 0; i < part->count; i++) {
        number deviation = (reals[i] - pivot) - shift;
        squares += deviation * deviation;
    }
    twofold mean = twofold_add((twofold){pivot, 0}, shift);
    result->moments.mean.high = mean.high;
    result->moments.mean.low = mean.low;
    result->moments.squares = squares;
    result->moments.count = part->count;
}

static void merge(const question *asked, summary *into, const summary *other) {
    (void)asked;
    twofold a = into->moments.mean, b = other->moments.mean;
    number gap = (b.high - a.high) + (b.low - a.low);
    number share = (number)other->moments.count / (into->moments.count + other->moments.count);
    into->moments.mean = twofold_add(a, gap * share);
    into->moments.squares += other->moments.squares + gap * gap * share * into->moments.count;
    into->moments.count += other->moments.count;
    into->seen |= other->seen;
}

static void finish(const question *asked, const summary *row, reference *answer) {
    const element_format *acc = asked->acc;
    number squares = row->moments.squares, freedom = asked->length - asked->ddof;
    bool undefined = row->seen || freedom <= 0;
    if (undefined || (squares == 0 && asked->extra_chain == 0)) {
        reference_at(undefined ? NAN : 0, answer);
        return;
    }
    number mean_error =
        (2 + (number)asked->extra_chain) * acc->epsilon * fabsl(row->moments.mean.high) +
        2 * acc->smallest;
    number squares_error =
        2 * asked->chain_error * squares + mean_error * mean_error * asked->length;
    /* A running mean of one word, as in Welford's method, errs to the first order. */
    if (asked->extra_chain > 0)
        squares_error += 2 * mean_error * sqrtl(squares * asked->length);
    if (asked->op == REDUCE_STD) {
        number deviation = sqrtl(squares / freedom);
        number bound = squares_error < squares ? squares_error / freedom / deviation
                                               : sqrtl(squares_error / freedom);
        reference_around(asked, deviation, bound + acc->smallest, answer);
        return;
    }
    squares_error += (number)acc->smallest * 2 * asked->length;
    reference_around(asked, squares / freedom, squares_error / freedom, answer);
    if (squares * (1 + 2 * asked->chain_error) > acc->largest)
        answer->also |= IS_PLUS_INF | IS_NAN;
}

const rule moments_rule = {summarise, merge, finish, NULL};
