/* Right subjects pass, and each planted fault fails a default run. */
#include "fixture.h"
#include "textbook.h"

#define ADDITIVE "'sum', 'mean', 'l1', 'sumsq'"
#define ARITHMETIC ADDITIVE ", 'prod', 'l2', 'var', 'std', 'logsumexp'"
#define EXTREMA "'min', 'max', 'absmax', 'argmin', 'argmax'"
#define SELECTIONS EXTREMA ", 'any', 'all'"
#define EVERY_OP ARITHMETIC ", " SELECTIONS ", 'count_nonzero'"
#define FLOATS "'f16', 'bf16', 'f32', 'f64'"
#define EVERY_TYPE FLOATS ", 'i8', 'i16', 'i32', 'i64', 'u8', 'u16', 'u32', 'u64', 'bool'"
#define SOME_TYPES "'bf16', 'f32', 'i8', 'u64'"
#define CASES(ops, dtypes, rest) "{'op': [" ops "], 'dtype': [" dtypes "], " rest "}"

typedef struct planting {
    const char *name;
    fault planted;
    const char *config; /* every case of it must give the same verdict */
    const char *reason; /* part of it, if that matters */
} planting;

static planting plantings[] = {
    {"right on every op, type and distribution", NO_FAULT,
     CASES(EVERY_OP, EVERY_TYPE,
           "'shape': [9, 11], 'axes': [1], 'ddof': 1, "
           "'data': ['uniform', 'normal', 'wide', 'cancelling', 'special']"),
     ""},
    {"right with any accumulator", NO_FAULT,
     CASES("'sum+l1+sumsq+prod'", EVERY_TYPE,
           "'acc_dtype': [" EVERY_TYPE "], 'shape': [8, 21], "
           "'axes': [1], 'data': ['uniform', 'special']"),
     ""},
    {"right with any result type", NO_FAULT,
     CASES(ARITHMETIC ", 'min+max+absmax'", SOME_TYPES,
           "'out_dtype': [" EVERY_TYPE "], 'shape': [3, 21], 'axes': [1]"),
     ""},
    {"right on long rows", NO_FAULT, CASES(ARITHMETIC, "'f16', 'f32'", "'shape': [40001]"), ""},
    {"right on long rows of fused ops", NO_FAULT,
     CASES("'l2+prod+count_nonzero+argmin'", "'f32'", "'shape': [3, 14001], 'axes': [1]"), ""},
    {"right on many rows and on none", NO_FAULT,
     CASES(ARITHMETIC ", 'absmax', 'any', 'all'", "'f32', 'i8'",
           "'shape': [[1, 1], [2, 300], [0, 3], [3, 0]], 'axes': [[0], []]"),
     ""},
    {"right on overlapping and repeated elements", NO_FAULT,
     CASES(EVERY_OP, SOME_TYPES,
           "'shape': [3, 4, 5], 'strides': [0, -2, 1], 'offset': 7, "
           "'axes': [[0, 2], [1]]"),
     ""},

    {"a dropped tail", DROPS_TAIL, CASES(EVERY_OP, EVERY_TYPE, "'shape': [1003]"), ""},
    {"a dropped head", DROPS_FIRST, CASES(EVERY_OP, SOME_TYPES, "'shape': [1003]"), ""},
    {"one lost element", DROPS_ONE,
     CASES(ADDITIVE ", 'prod', 'count_nonzero'", SOME_TYPES ", 'f16'", "'shape': [100003]"), ""},
    {"one lost element of a statistic", DROPS_ONE,
     CASES("'l2', 'var', 'std', 'logsumexp'", "'f32', 'i8'", "'shape': [3001]"), ""},
    {"one lost element of each of many rows", DROPS_ONE,
     CASES(EVERY_OP, SOME_TYPES, "'shape': [300, 33], 'axes': [1]"), ""},
    {"one lost element of a selection", DROPS_ONE,
     CASES(SELECTIONS, "'f32', 'i8'", "'shape': [1500]"), ""},
    {"the lost end of a large tile", DROPS_END_OF_TILE,
     CASES(EVERY_OP, "'f32'", "'shape': [30011]"), ""},
    {"the lost start of the second half", DROPS_START_OF_HALF,
     CASES(EVERY_OP, "'f32'", "'shape': [30011]"), ""},
    {"the same in each of many long rows", DROPS_START_OF_HALF,
     CASES("'max', 'any'", "'i8'", "'shape': [257, 4001], 'axes': [1]"), ""},
    {"one doubled element", DOUBLES_ONE,
     CASES(ADDITIVE ", 'prod', 'count_nonzero'", SOME_TYPES, "'shape': [30011]"), ""},
    {"one element read for another", READS_NEIGHBOUR,
     CASES("'sum', 'mean'", SOME_TYPES, "'shape': [30011]"), ""},
    {"a lost block", DROPS_A_BLOCK, CASES(ARITHMETIC, "'f32'", "'shape': [100000]"), ""},
    {"lost upper lanes", DROPS_UPPER_LANES, CASES(EVERY_OP, "'bf16', 'u8'", "'shape': [4097]"), ""},
    {"a read past the end", READS_PAST_END, CASES(EVERY_OP, SOME_TYPES, "'shape': [100]"), ""},
    {"0 as the identity", PADS_WITH_ZERO,
     CASES("'min', 'max', 'argmin', 'argmax', 'all', 'prod', 'var', 'logsumexp'",
           FLOATS ", 'i8', 'i64'", "'shape': [1000]"),
     ""},
    {"a finite identity", FINITE_IDENTITY, CASES("'max'", "'f32'", "'shape': [100]"), "-inf"},
    {"an ignored stride", IGNORES_STRIDE,
     CASES(EVERY_OP, "'f32', 'i8'", "'shape': [50], 'strides': [2]"), ""},
    {"a 32-bit index", WRAPS_AT_32_BITS,
     CASES("'sum', 'max'", "'u8'", "'shape': [3, 5], 'axes': [1], 'strides': [2147483648, 1]"),
     "[2] is"},
    {"flushed subnormals", FLUSHES_SUBNORMALS,
     CASES("'sum', 'l1', 'l2', 'prod', 'max', 'any', 'all', 'count_nonzero'", FLOATS,
           "'shape': [100]"),
     ""},
    {"a lost NaN", SKIPS_NAN,
     CASES(ARITHMETIC ", " EXTREMA ", 'any', 'count_nonzero'", FLOATS, "'shape': [100]"), "NaN"},
    {"bool bytes added as they are", TAKES_RAW_BOOL,
     CASES("'sum', 'mean'", "'bool'", "'shape': [100]"), "other than 1"},
    {"64-bit integers compared as f64", NARROW_ELEMENTS,
     CASES("'argmin', 'argmax'", "'i64', 'u64'", "'shape': [100]"), "ties"},
    {"truth by truncation", TRUNCATES_TRUTH,
     CASES("'any', 'all', 'count_nonzero'", FLOATS, "'shape': [100]"), ""},
    {"a half accumulator", HALF_ACCUMULATOR, CASES(ADDITIVE, "'f16', 'bf16'", "'shape': [20000]"),
     ""},
    {"an f32 accumulator for f64", FLOAT_ACCUMULATOR,
     CASES(ARITHMETIC, "'f64', 'i32'", "'shape': [100]"), ""},
    {"a 32-bit accumulator", INT32_ACCUMULATOR, CASES("'sum'", "'i32', 'u32'", "'shape': [9]"), ""},
    {"one long chain of additions", LONG_CHAIN, CASES(ADDITIVE, "'f32'", "'shape': [20000]"), ""},
    {"the last of equals", LAST_TIE, CASES("'argmin', 'argmax'", EVERY_TYPE, "'shape': [100]"), ""},
    {"-0 equal to +0", EQUAL_ZEROS, CASES("'min', 'max'", FLOATS, "'shape': [100]"), "among"},
    {"a variance from the mean square", NAIVE_VARIANCE,
     CASES("'var', 'std'", "'f32', 'f64', 'i32'", "'shape': [1000]"), ""},
    {"an ignored ddof", IGNORES_DDOF, CASES("'var', 'std'", "'f32'", "'shape': [1000], 'ddof': 1"),
     ""},
    {"squares that overflow", UNSCALED_SQUARES,
     CASES("'l2', 'std'", "'bf16', 'f32', 'f64'", "'shape': [100]"), ""},
    {"exponentials that overflow", UNSHIFTED_EXPONENTIALS,
     CASES("'logsumexp'", FLOATS, "'shape': [100]"), ""},
    {"a result rounded towards 0", TRUNCATES_RESULT,
     CASES(ADDITIVE, "'f16', 'bf16'", "'shape': [20, 100], 'axes': [1]"), ""},
    {"another NaN", OTHER_NAN, CASES("'sum', 'max'", FLOATS, "'shape': [100]"), "is nan"},
    {"a sum of zeros that is -0", NEGATIVE_ZERO_SUM,
     CASES("'sum', 'mean'", FLOATS, "'shape': [100]"), "is -0"},
    {"an unwritten output", SKIPS_LAST_OUTPUT,
     CASES(EVERY_OP, SOME_TYPES, "'shape': [3, 7], 'axes': [1]"), "[2] is"},
    {"an unwritten output of no elements", SKIPS_LAST_OUTPUT,
     CASES(ARITHMETIC ", 'absmax', 'any', 'all'", SOME_TYPES, "'shape': [0]"), ""},
    {"swapped outputs", SWAPS_OUTPUTS, CASES(EVERY_OP, "'f32'", "'shape': [3, 70], 'axes': [1]"),
     ""},
    {"an output that is not cleared first", ADDS_TO_OUTPUT,
     CASES("'sum'", SOME_TYPES, "'shape': [100]"), ""},
    {"a write past the output", WRITES_PAST_OUTPUT,
     CASES("'sum', 'any'", SOME_TYPES, "'shape': [100]"), "[1], outside"},
    {"a write before the output", WRITES_BEFORE_OUTPUT, CASES("'sum'", "'f32'", "'shape': [100]"),
     "[-1], outside"},
    {"a write to the input", WRITES_TO_INPUT, CASES("'sum', 'max'", "'f32'", "'shape': [100]"),
     "changed its input"},
    {"bits that vary within the bound", VARIES, CASES("'sum'", "'f32'", "'shape': [100]"),
     "other bits"},
    {"an answer that goes stale in timing", GOES_STALE,
     CASES(EVERY_OP, SOME_TYPES, "'shape': [100]"), "after-timing"},
};

static warp_device *cpu;

static unsigned runs_before_timing(const bench_case *bench) {
    textbook book = {.bench = bench};
    subject right = textbook_subject(&book);
    workbench *work;
    verdict outcome;
    warp_status status;
    assert_ok(workbench_create(cpu, NULL, bench, &work));
    assert_ok(check_before_timing(work, &right, 1, &outcome, &status));
    workbench_destroy(work);
    return book.runs;
}

static void try_planting(void **state) {
    const planting *plant = *state;
    case_list *list = load_cases(plant->config);
    int surprises = 0;
    for (const bench_case *bench = list->cases; bench < list->cases + list->count; bench++) {
        textbook book = {.bench = bench, .planted = plant->planted};
        if (plant->planted == GOES_STALE)
            book.fresh_runs = runs_before_timing(bench);
        verdict outcome = check_subject(cpu, bench, textbook_subject(&book));
        if (outcome.passed != (plant->planted == NO_FAULT) ||
            !strstr(outcome.reason, plant->reason)) {
            print_error("%s: %s\n", bench->key, outcome.passed ? "passed" : outcome.reason);
            surprises++;
        }
    }
    case_list_free(list);
    assert_int_equal(surprises, 0);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(plantings)];
    for (size_t i = 0; i < COUNT_OF(plantings); i++)
        tests[i] =
            (struct CMUnitTest){plantings[i].name, try_planting, .initial_state = &plantings[i]};
    assert_ok(warp_device_open(WARP_CPU, 0, &cpu));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    warp_device_close(cpu);
    return failures;
}
