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

#define TOPS "'topk', 'argtopk'"
#define EMPTY_ROW_OPS ARITHMETIC ", 'absmax', 'any', 'all', 'count_nonzero'"
#define DRAWN(rows, rest) "'segments': {'rows': " #rows ", " rest "}"
#define ZEROS "'data': {'values': [0]}, " /* which leave a fault for the probes to find */
/* Faults at one boundary strike after row 2, which is neither the longest nor short. */
#define LISTED ZEROS "'shape': [5000], 'k': 3, 'segments': [0, 3, 2100, 3111, 4007, 5000]"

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
    {"right top-k of every type and distribution", NO_FAULT,
     CASES("'topk+argtopk+max'", EVERY_TYPE,
           "'k': [1, 7], 'shape': [9, 11], 'axes': [[0], [1], [0, 1]], 'data': ['uniform', "
           "'special']"),
     ""},
    {"right top-k of long, strided and converted rows", NO_FAULT,
     CASES("'argtopk+topk'", "'f32', 'i8'",
           "'k': 64, 'out_dtype': 'f16', 'shape': [3, 2, 400], 'strides': [1, -3, 7], 'offset': 3, "
           "'axes': [[0, 2]]"),
     ""},
    {"right on ragged rows", NO_FAULT,
     CASES(EVERY_OP ", " TOPS, SOME_TYPES,
           "'k': 2, 'ddof': 1, 'shape': [60], 'data': ['uniform', 'special'], " DRAWN(
               9, "'lengths': 'skewed'")),
     ""},
    {"right on many ragged rows, some empty", NO_FAULT,
     CASES(EMPTY_ROW_OPS, "'f16', 'i32'",
           "'shape': [[0], [1500]], " DRAWN(300, "'lengths': 'uniform', 'empty': 0.3")),
     ""},
    {"right on long ragged rows", NO_FAULT,
     CASES("'sum+var+count_nonzero'", "'f32'",
           "'shape': [70100], 'segments': [5, 5, 70000, 70090]"),
     ""},
    {"right on strided ragged rows, and on none", NO_FAULT,
     CASES("'sum+argmin'", "'f32'",
           "'shape': [20], 'offset': 60, 'cases': [{'strides': [-3], 'segments': [1, 4, 18]}, "
           "{'strides': [0], 'segments': [0, 4, 20]}, {'segments': [7]}]"),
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

    {"an element given to the next row", GIVES_END_TO_NEXT_ROW,
     CASES(EVERY_OP ", " TOPS, SOME_TYPES, LISTED), ""},
    {"an element shared with the next row", TAKES_START_OF_NEXT_ROW,
     CASES(EVERY_OP ", " TOPS, SOME_TYPES, LISTED), ""},
    {"the same among many rows", TAKES_START_OF_NEXT_ROW,
     CASES(EVERY_OP ", " TOPS, "'bf16'",
           ZEROS "'k': 2, 'shape': [3000], " DRAWN(300, "'lengths': 'uniform'")),
     ""},
    {"a first offset taken for 0", STARTS_AT_ZERO,
     CASES("'sum', 'max', 'any'", "'f32'", "'shape': [99], 'segments': [0, 50, 99]"),
     "other offsets"},
    {"a last offset taken for the end", RUNS_TO_THE_END,
     CASES("'sum', 'max', 'any'", "'f32'", "'shape': [99], 'segments': [0, 50, 99]"),
     "other offsets"},
    {"remembered offsets", REMEMBERS_OFFSETS,
     CASES(EVERY_OP ", " TOPS, "'f32'", "'k': 2, 'shape': [99], " DRAWN(9, "'lengths': 'equal'")),
     "other offsets"},
    {"a mean over all rows' elements", COUNTS_ALL_ROWS, CASES("'mean'", "'f32'", LISTED), ""},
    {"an ignored ddof in ragged rows", IGNORES_DDOF, CASES("'var'", "'f32'", "'ddof': 1, " LISTED),
     ""},
    {"an index into the whole input", INDEX_IN_WHOLE_INPUT,
     CASES("'argmin', 'argtopk'", "'f32'", LISTED), "(offsets 3 to 2100)"},
    {"unwritten empty rows", SKIPS_EMPTY_ROWS,
     CASES(EMPTY_ROW_OPS, "'f32'", "'shape': [99], " DRAWN(40, "'lengths': 'equal'")),
     "other offsets"},
    {"a write to the offsets", WRITES_TO_OFFSETS, CASES("'sum'", "'f32'", LISTED),
     "or its offsets"},

    {"one lost candidate", DROPS_ONE, CASES(TOPS, "'f32', 'i8'", "'k': 4, 'shape': [100]"), ""},
    {"a candidate past the end", READS_PAST_END, CASES(TOPS, SOME_TYPES, "'k': 4, 'shape': [100]"),
     ""},
    {"0 among the candidates", PADS_WITH_ZERO, CASES(TOPS, "'f32', 'i8'", "'k': 4, 'shape': [100]"),
     ""},
    {"a lane's short queue", FEW_WINNERS_IN_A_LANE,
     CASES(TOPS, "'f32', 'u64'", "'k': 8, 'shape': [300]"), "power of 2 apart"},
    {"a block's short queue", FEW_WINNERS_IN_A_BLOCK,
     CASES(TOPS, "'f32', 'u64'", "'k': 8, 'shape': [20, 999], 'axes': [1]"), "crowded"},
    {"a threshold that keeps out the lowest value", SKIPS_LOWEST_VALUE,
     CASES("'argtopk'", SOME_TYPES, "'k': 4, 'shape': [100]"), "alone"},
    {"equal winners taken for one", DROPS_EQUAL_VALUES,
     CASES(TOPS, SOME_TYPES, "'k': 4, 'shape': [100]"), ""},
    {"the last of equal winners", LAST_TIE,
     CASES("'argtopk'", EVERY_TYPE, "'k': 4, 'shape': [100]"), ""},
    {"a winner of -0 below +0", UNEQUAL_ZEROS, CASES(TOPS, FLOATS, "'k': 4, 'shape': [100]"),
     "among -0"},
    {"a NaN that does not win", SKIPS_NAN, CASES(TOPS, FLOATS, "'k': 4, 'shape': [100]"), "NaN"},
    {"unsorted winners", UNSORTED_WINNERS, CASES(TOPS, SOME_TYPES, "'k': 64, 'shape': [100]"),
     "[0][62] is"},
    {"an unwritten last winner", SKIPS_LAST_OUTPUT,
     CASES(TOPS, "'f32'", "'k': 4, 'shape': [3, 9], 'axes': [1]"), "[2][3] is"},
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
        verdict outcome = check_with_offsets(cpu, bench, textbook_subject(&book), &book.offsets);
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
