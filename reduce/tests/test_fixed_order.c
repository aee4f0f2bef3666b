/* Every walk of `tree` and `simd_tree` follows the documented order, call for call. Lengths are
 * seldom compiled in, so the many cases share a few kernels. */
#include "fixed_order_model.h"

#include <inttypes.h>

enum { STORAGE_ELEMENTS = 1 << 20, MOST_ROWS = 4096, MOST_CONSTANTS = 4 };

/* Rows of `spans` runs of `length` elements. Strides are in elements, and may be negative. */
typedef struct view {
    int64_t rows, spans, length;
    int64_t row_stride, span_stride, stride, offset;
} view;

typedef struct rig {
    warp_device *device;
    warp_dtype dtype;
    int64_t element_bytes;
    unsigned char *host, *input;
    void *outputs[2];
    reduce_constant constants[MOST_CONSTANTS];
    size_t constant_count;
} rig;

static rig open_rig(warp_device *device, warp_dtype dtype) {
    rig opened = {
        .device = device, .dtype = dtype, .element_bytes = (int64_t)warp_dtype_bytes(dtype)};
    size_t bytes = STORAGE_ELEMENTS * warp_dtype_bytes(dtype);
    opened.host = malloc(bytes);
    assert_non_null(opened.host);
    for (uint32_t i = 0, hash = 1; i < bytes; i++) {
        hash = mix(hash, i);
        opened.host[i] = (unsigned char)(hash >> 24);
    }
    opened.input = device_copy(device, opened.host, bytes);
    for (size_t i = 0; i < COUNT_OF(opened.outputs); i++)
        assert_ok(warp_alloc(device, MOST_ROWS * sizeof(int64_t), &opened.outputs[i]));
    return opened;
}

static void close_rig(rig *opened) {
    warp_free(opened->device, opened->outputs[0]);
    warp_free(opened->device, opened->outputs[1]);
    warp_free(opened->device, opened->input);
    free(opened->host);
}

static bool has_warps(const rig *opened) {
    return warp_device_supports(opened->device, WARP_FEATURE_WARPS);
}

/* A cpu takes the lanes and the parts, and a GPU the rest. Zero leaves one to the planner. */
typedef struct wishes {
    int64_t lanes, parts, block, line, unroll, group;
} wishes;

static void ask(rig *opened, wishes asked) {
    const reduce_constant gpu[MOST_CONSTANTS] = {{"block", asked.block},
                                                 {"line", asked.line},
                                                 {"unroll", asked.unroll},
                                                 {"group", asked.group}};
    const reduce_constant cpu[MOST_CONSTANTS] = {{"line", asked.lanes}, {"parts", asked.parts}};
    const reduce_constant *given = has_warps(opened) ? gpu : cpu;
    opened->constant_count = 0;
    for (size_t i = 0; i < MOST_CONSTANTS; i++)
        if (given[i].value)
            opened->constants[opened->constant_count++] = given[i];
}

static reduce_problem problem_of(const rig *opened, view seen) {
    return (reduce_problem){.ops = {REDUCE_CUSTOM, REDUCE_ARGMAX},
                            .custom_ops = {&fingerprint},
                            .op_count = 2,
                            .dtype = opened->dtype,
                            .out_dtype = WARP_U32,
                            .rank = 3,
                            .shape = {seen.spans, seen.rows, seen.length},
                            .strided = true,
                            .strides = {seen.span_stride, seen.row_stride, seen.stride},
                            .axes = REDUCE_AXIS(0) | REDUCE_AXIS(2),
                            .reproducible = true};
}

static reduce_plan *plan_with(const rig *opened, reduce_problem problem, bool variable_leading) {
    return make_plan(opened->device, problem,
                     (reduce_options){.constants = opened->constants,
                                      .constant_count = opened->constant_count,
                                      .variable_leading = variable_leading});
}

static uint32_t expected_of(const rig *opened, view seen, int64_t row) {
    int64_t length = seen.spans * seen.length;
    uint32_t *elements = calloc((size_t)length + 1, sizeof *elements);
    assert_non_null(elements);
    for (int64_t i = 0; i < length; i++) {
        int64_t at = seen.offset + row * seen.row_stride + i / seen.length * seen.span_stride +
                     i % seen.length * seen.stride;
        assert_in_range(at, 0, STORAGE_ELEMENTS - 1);
        memcpy(elements + i, opened->host + at * opened->element_bytes,
               opened->element_bytes < 4 ? (size_t)opened->element_bytes : 4);
    }
    uint32_t expected = model_fingerprint(elements, length, opened->element_bytes);
    free(elements);
    return expected;
}

static void download_results(const rig *opened, int64_t rows, uint32_t *results) {
    assert_in_range(rows, 1, MOST_ROWS);
    assert_ok(warp_stream_wait(opened->device, NULL));
    assert_ok(
        warp_download(opened->device, results, opened->outputs[0], (size_t)rows * sizeof *results));
}

static int64_t rows_that_differ(const rig *opened, view seen) {
    uint32_t results[MOST_ROWS];
    download_results(opened, seen.rows, results);
    int64_t differing = 0;
    for (int64_t row = 0; row < seen.rows; row++)
        differing += results[row] != expected_of(opened, seen, row);
    return differing;
}

static const void *first_element(const rig *opened, view seen) {
    return opened->input + seen.offset * opened->element_bytes;
}

static void expect_model(const rig *opened, const reduce_plan *plan, view seen) {
    if (rows_that_differ(opened, seen))
        fail_msg("%s, %" PRId64 " x %" PRId64 " x %" PRId64 " at %" PRId64 ": %s",
                 warp_device_describe(opened->device)->name, seen.rows, seen.spans, seen.length,
                 seen.offset, reduce_plan_describe(plan)->description);
}

/* The second execution finds the scratch as the first left it, and another alignment. */
static void check(const rig *opened, view seen) {
    reduce_plan *plan = plan_with(opened, problem_of(opened, seen), false);
    for (int run = 0; run < 2; run++, seen.offset++) {
        assert_ok(reduce_execute(plan, first_element(opened, seen), opened->outputs, NULL));
        expect_model(opened, plan, seen);
    }
    reduce_plan_destroy(plan);
}

static view rows_of(int64_t rows, int64_t length, int64_t pitch) {
    return (view){.rows = rows, .spans = 1, .length = length, .row_stride = pitch, .stride = 1};
}

static view columns_of(int64_t columns, int64_t length) {
    return (view){
        .rows = columns, .spans = 1, .length = length, .row_stride = 1, .stride = columns};
}

/* Beside a leaf, a panel, a table and their sums, with each piece of a last leaf. */
static const int64_t LENGTHS[] = {129, 255, 256, 511, 512, 513, 1000, 1024, 2047, 4097, 9999};

static void rows_on(warp_device *device) {
    rig opened = open_rig(device, WARP_U32);
    ask(&opened, (wishes){.block = 64, .line = 4, .unroll = 1});
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++)
        check(&opened, rows_of(i % 2 ? 11 : 5, LENGTHS[i], 10000));
    view strided = rows_of(3, 1777, 8000), backward = strided;
    strided.stride = 3;
    backward.stride = -1;
    backward.offset = 1776;
    ask(&opened, (wishes){.block = 64, .line = 1, .unroll = 2, .group = 4});
    check(&opened, strided);
    check(&opened, backward);
    close_rig(&opened);
}

static void rows_follow_the_model(void **state) {
    (void)state;
    on_every_backend(rows_on);
}

/* On a GPU these make three levels of parts; on a cpu, streams and every thread. */
static void long_rows_on(warp_device *device) {
    rig opened = open_rig(device, WARP_U64);
    ask(&opened, (wishes){.parts = 3, .block = 64, .line = 2, .unroll = 1, .group = 4});
    check(&opened, rows_of(1, has_warps(&opened) ? 40003 : 300007, 0));
    close_rig(&opened);
}

static void long_rows_follow_the_model(void **state) {
    (void)state;
    on_every_backend(long_rows_on);
}

static void columns_on(warp_device *device) {
    rig opened = open_rig(device, WARP_U16);
    ask(&opened, (wishes){.parts = 2, .block = 64, .line = 4, .unroll = 1, .group = 8});
    check(&opened, columns_of(44, 1025));
    check(&opened, columns_of(36, 2531));
    ask(&opened, (wishes){.parts = 2});
    check(&opened, columns_of(3, 5003));
    close_rig(&opened);
}

static void columns_follow_the_model(void **state) {
    (void)state;
    on_every_backend(columns_on);
}

static void short_ones_on(warp_device *device) {
    rig opened = open_rig(device, WARP_U8);
    check(&opened, rows_of(300, 31, 31));
    check(&opened, columns_of(48, 11));
    close_rig(&opened);
}

static void short_rows_and_columns_follow_the_model(void **state) {
    (void)state;
    on_every_backend(short_ones_on);
}

/* One plan, whose row gets shorter and shorter; lines and vectors cross from span to span. */
static void spans_on(warp_device *device) {
    rig opened = open_rig(device, WARP_U32);
    ask(&opened, (wishes){.lanes = 4, .parts = 5, .block = 128, .line = 2, .unroll = 1});
    view seen = rows_of(2, 678, 680);
    seen.spans = 20;
    seen.span_stride = 1400;
    reduce_plan *plan = plan_with(&opened, problem_of(&opened, seen), true);
    for (; seen.spans > 0; seen.spans /= 3) {
        assert_ok(reduce_execute_leading(plan, seen.spans, opened.input, opened.outputs, NULL));
        expect_model(&opened, plan, seen);
    }
    reduce_plan_destroy(plan);
    close_rig(&opened);
}

static void spans_and_leading_lengths_follow_the_model(void **state) {
    (void)state;
    on_every_backend(spans_on);
}

static void execute_ragged(const rig *opened, reduce_plan *plan, const int64_t *offsets,
                           size_t rows) {
    int64_t *on_device = device_copy(opened->device, offsets, (rows + 1) * sizeof *offsets);
    assert_ok(reduce_execute_segments(plan, opened->input, on_device, opened->outputs, NULL));
    assert_ok(warp_stream_wait(opened->device, NULL));
    warp_free(opened->device, on_device);
}

static void ragged_on(warp_device *device) {
    enum { ROWS = 400, LENGTH = 330000 };
    /* Beside a share of 64 leaves, and one with more parts than a table joins at once. */
    const int64_t long_lengths[] = {1023, 1024, 1025, 2049, 1040, 5000, 270001, 1025};
    rig opened = open_rig(device, WARP_U32);
    ask(&opened, (wishes){.parts = 400, .block = 64, .unroll = 1});
    reduce_problem problem = problem_of(&opened, (view){.spans = LENGTH, .span_stride = 1});
    problem.rank = 1;
    problem.axes = REDUCE_ALL_AXES;
    problem.segmented = true;
    problem.segment_count = ROWS;
    reduce_plan *plan = plan_with(&opened, problem, false);

    int64_t offsets[ROWS + 1] = {7};
    for (size_t row = 0; row < ROWS; row++) {
        size_t long_one = row - ROWS / 2;
        offsets[row + 1] = offsets[row] + (long_one < COUNT_OF(long_lengths)
                                               ? long_lengths[long_one]
                                               : (int64_t)(row * row % 181 * (row % 3) / 2));
    }
    assert_in_range(offsets[ROWS], 0, LENGTH);
    execute_ragged(&opened, plan, offsets, ROWS);
    uint32_t results[ROWS];
    download_results(&opened, ROWS, results);
    for (size_t row = 0; row < ROWS; row++) {
        view alone = rows_of(1, offsets[row + 1] - offsets[row], 0);
        alone.offset = offsets[row];
        assert_int_equal(results[row], expected_of(&opened, alone, 0));
    }
    reduce_plan_destroy(plan);
    close_rig(&opened);
}

static void each_ragged_row_follows_the_model(void **state) {
    (void)state;
    on_every_backend(ragged_on);
}

static void the_default_order_differs_in_every_row(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    rig opened = open_rig(device, WARP_U32);
    view seen = rows_of(11, 1000, 1000);
    reduce_problem problem = problem_of(&opened, seen);
    problem.reproducible = false;
    reduce_plan *plan = plan_with(&opened, problem, false);
    assert_ok(reduce_execute(plan, opened.input, opened.outputs, NULL));
    assert_int_equal(rows_that_differ(&opened, seen), seen.rows);
    reduce_plan_destroy(plan);
    close_rig(&opened);
    warp_device_close(device);
}

static void refusals_on(warp_device *device) {
    reduce_plan *plan;
    reduce_problem problem = matrix_problem(REDUCE_SUM, WARP_F32, 64, 64, REDUCE_AXIS(1));
    problem.reproducible = true;
    for (size_t i = 0; reduce_strategy_at(i); i++) {
        reduce_options named = {.strategy = reduce_strategy_at(i)->name};
        if (strcmp(named.strategy, "tree") != 0 && strcmp(named.strategy, "simd_tree") != 0)
            assert_status(reduce_plan_create(device, &problem, &named, &plan),
                          WARP_UNSUPPORTED_FEATURE, named.strategy);
    }
    problem.op_count = 2;
    problem.ops[1] = REDUCE_PROD;
    assert_status(reduce_plan_create(device, &problem, NULL, &plan), WARP_UNSUPPORTED_FEATURE,
                  "prod");
    problem.ops[1] = REDUCE_LOGSUMEXP;
    problem.dtype = WARP_I32;
    assert_status(reduce_plan_create(device, &problem, NULL, &plan), WARP_UNSUPPORTED_FEATURE,
                  "logsumexp");
    problem = matrix_problem(REDUCE_PROD, WARP_F16, 64, 64, REDUCE_AXIS(1));
    problem.reproducible = true;
    assert_status(reduce_plan_create(device, &problem, NULL, &plan), WARP_UNSUPPORTED_FEATURE,
                  "prod");
}

static void what_cannot_promise_it_declines(void **state) {
    (void)state;
    on_every_backend(refusals_on);
}

int main(void) {
    setenv("WARP_CPU_THREADS", "3", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_follow_the_model),
        cmocka_unit_test(long_rows_follow_the_model),
        cmocka_unit_test(columns_follow_the_model),
        cmocka_unit_test(short_rows_and_columns_follow_the_model),
        cmocka_unit_test(spans_and_leading_lengths_follow_the_model),
        cmocka_unit_test(each_ragged_row_follows_the_model),
        cmocka_unit_test(the_default_order_differs_in_every_row),
        cmocka_unit_test(what_cannot_promise_it_declines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
