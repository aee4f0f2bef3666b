/* Every op in the plainest way, on the host, with faults to plant. It shares only the conversions
 * with the oracle. */
#ifndef CHECK_TESTS_TEXTBOOK_H
#define CHECK_TESTS_TEXTBOOK_H

#include "check/check.h"
#include "data/element.h"

typedef enum fault {
    NO_FAULT,
    /* Which elements are read. */
    DROPS_TAIL,
    DROPS_FIRST,
    DROPS_ONE,
    DROPS_END_OF_TILE,
    DROPS_START_OF_HALF,
    DROPS_A_BLOCK,
    DROPS_UPPER_LANES,
    DOUBLES_ONE,
    READS_NEIGHBOUR,
    READS_PAST_END,
    PADS_WITH_ZERO,
    IGNORES_STRIDE,
    WRAPS_AT_32_BITS,
    GIVES_END_TO_NEXT_ROW,
    TAKES_START_OF_NEXT_ROW,
    STARTS_AT_ZERO,
    RUNS_TO_THE_END,
    REMEMBERS_OFFSETS,
    /* What is made of them. */
    FLUSHES_SUBNORMALS,
    SKIPS_NAN,
    TAKES_RAW_BOOL,
    NARROW_ELEMENTS,
    TRUNCATES_TRUTH,
    HALF_ACCUMULATOR,
    FLOAT_ACCUMULATOR,
    INT32_ACCUMULATOR,
    LONG_CHAIN,
    LAST_TIE,
    FINITE_IDENTITY,
    EQUAL_ZEROS,
    UNEQUAL_ZEROS,
    NAIVE_VARIANCE,
    IGNORES_DDOF,
    UNSCALED_SQUARES,
    UNSHIFTED_EXPONENTIALS,
    COUNTS_ALL_ROWS,
    INDEX_IN_WHOLE_INPUT,
    FEW_WINNERS_IN_A_LANE,
    FEW_WINNERS_IN_A_BLOCK,
    SKIPS_LOWEST_VALUE,
    DROPS_EQUAL_VALUES,
    REPEATS_AN_INDEX,
    UNSORTED_WINNERS,
    /* What is written. */
    TRUNCATES_RESULT,
    OTHER_NAN,
    NEGATIVE_ZERO_SUM,
    SKIPS_LAST_OUTPUT,
    SWAPS_OUTPUTS,
    ADDS_TO_OUTPUT,
    WRITES_PAST_OUTPUT,
    WRITES_BEFORE_OUTPUT,
    WRITES_TO_INPUT,
    WRITES_TO_OFFSETS,
    SKIPS_EMPTY_ROWS,
    /* From one run to the next. */
    VARIES,
    GOES_STALE
} fault;

typedef struct textbook {
    const bench_case *bench;
    fault planted;
    unsigned runs;
    unsigned fresh_runs; /* GOES_STALE: after these, it repeats its last answer */
    element_bits last_answer;
    const int64_t *offsets;    /* with segments: the workbench's */
    int64_t first_offsets[64]; /* REMEMBERS_OFFSETS: those of its first run */
} textbook;

subject textbook_subject(textbook *book);

/* One output, from the row's `count` elements. */
element_bits textbook_answer(const textbook *book, int op_index, const element_bits *row,
                             int64_t count);
/* The k outputs of topk or argtopk. */
void textbook_top_k(const textbook *book, int op_index, const element_bits *row, int64_t count,
                    element_bits *answers);

#endif
