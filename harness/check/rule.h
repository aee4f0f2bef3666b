/* How the oracle answers one op: summarise each part of a row, merge the summaries, and turn the
 * whole into the set of right answers. None of this arithmetic is shared with the library.
 * docs/check.md derives the bounds. */
#ifndef HARNESS_RULE_H
#define HARNESS_RULE_H

#include "data/layout.h"

/* What a probe knows about its own data. */
typedef struct exactness {
    double unit;   /* every element is a whole multiple of this power of 2; 0 if not */
    bool balanced; /* no partial sum of a row outgrows the accumulator's digits */
} exactness;

static inline bool is_top_k(reduce_op op) {
    return op == REDUCE_TOPK || op == REDUCE_ARGTOPK;
}

/* One op of one problem, on one data set. */
typedef struct question {
    reduce_op op;
    reduce_op like; /* the same, but for a user's op */
    const element_format *input, *acc, *result;
    int places; /* outputs for each row: k for top-k, otherwise 1 */
    int64_t length, ddof;
    exactness exact;
    int64_t extra_chain;
    double chain_error; /* (64 + log2 n + extra_chain) * the accumulator's epsilon */
} question;

question question_of(const bench_case *bench, int op_index, int64_t extra_chain);
/* Turns it to a row of another length, or a subject of another chain. */
void question_fit(question *asked, int64_t length, int64_t extra_chain);

/* Whether its answer depends on the order of float arithmetic. */
bool question_rounds(const question *asked);

/* Some elements of one row. */
typedef struct sample {
    const element_bits *bits;
    int count;
    int64_t first_index;
    const int64_t *indices; /* from the first */
} sample;

/* An unevaluated sum, with twice a number's precision. */
typedef struct twofold {
    number high, low;
} twofold;

static inline twofold twofold_add(twofold sum, number term) {
    number high = sum.high + term, taken = high - sum.high;
    return (twofold){high, sum.low + ((sum.high - (high - taken)) + (term - taken))};
}

static inline twofold twofold_merge(twofold a, twofold b) {
    return twofold_add((twofold){a.high, a.low + b.low}, b.high);
}

/* Kinds of value, among a row's elements or among its right answers. */
enum { IS_NAN = 1, IS_PLUS_INF = 2, IS_MINUS_INF = 4, IS_ZERO = 8 };

/* The element of highest merit wins; of those, the first. */
typedef struct contender {
    uint64_t merit;
    element_bits bits;
    int64_t index;
} contender;

uint64_t merit_of(const question *asked, element_bits bits);

typedef struct summary {
    union {
        struct {
            twofold sum;
            number magnitude;
        } total;
        struct {
            twofold mean;
            number squares; /* of the deviations */
            int64_t count;
        } moments;
        struct {
            number sum; /* of exp(element - peak) */
            double peak;
        } exponentials;
        struct {
            number growth, shrinkage; /* products of the magnitudes above and below 1... */
            int64_t growth_exponent, shrinkage_exponent; /* ...times 2 to these powers */
            int64_t inexact_factors;
            bool negative;
        } product;
        contender best;
        uint64_t whole;
    };
    unsigned seen; /* non-finite elements are noted here, and left out above */
} summary;

/* The right answers for one output. */
typedef struct reference {
    bool exact;
    element_bits bits; /* if exact: the only one */
    /* Otherwise, before conversion to the result type: */
    number value, low, high;
    unsigned also; /* what an overflow on the way could give */
} reference;

/* A row has a summary for each of its places. `finish` takes one of them, the others all. */
typedef struct rule {
    void (*summarise)(const question *asked, const sample *part, summary *result);
    /* Neither summary is of no elements. */
    void (*merge)(const question *asked, summary *into, const summary *other);
    void (*finish)(const question *asked, const summary *row, reference *answer);
    /* Optional: summarises and merges in one step. A rule with several places must have it. */
    void (*extend)(const question *asked, const sample *part, summary *into);
} rule;

/* NULL for a user's op. */
const rule *rule_for(const question *asked);

extern const rule total_rule, moments_rule, exponentials_rule, product_rule;
extern const rule wrapping_rule, selection_rule, truth_rule;

static inline void reference_exactly(element_bits bits, reference *answer) {
    answer->exact = true;
    answer->bits = bits;
}

/* For the rules with a float accumulator. */

/* The elements converted to the accumulator, each non-finite one noted in the result and replaced
 * by `neutral`. */
unsigned sample_to_reals(const question *asked, const sample *part, double neutral, double *reals);
/* `value` within `bound`, and never across 0 if the op has no negative answers. */
void reference_around(const question *asked, number value, number bound, reference *answer);

/* Field by field, since copying a struct of freshly stored numbers stalls the processor. */
static inline void reference_between(number low, number value, number high, reference *answer) {
    answer->exact = false;
    answer->low = low;
    answer->value = value;
    answer->high = high;
    answer->also = 0;
}

static inline void reference_at(number value, reference *answer) {
    reference_between(value, value, value, answer);
}

#endif
