/* topk and argtopk against a stable sort, on every backend. */
#include "fixture.h"

#include <math.h>

enum { MOST_OPS = 4, MOST_RESULTS = 512 };

typedef struct entry {
    int32_t value;
    int64_t position;
} entry;

static int best_first(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return a->value != b->value ? (a->value < b->value ? 1 : -1)
                                : (a->position < b->position ? -1 : 1);
}

/* Rows of i32, under topk+argtopk and perhaps sum+argmin. */
typedef struct trial {
    warp_device *device;
    reduce_problem problem;
    reduce_plan *plan;
    const int64_t *offsets;
    int64_t first, storage_count;
    bool unspecified; /* the offsets are bad, so it only has to stay inside its buffers */
} trial;

typedef struct row {
    int64_t first, stride, length;
} row;

static row row_of(const trial *tried, int64_t number) {
    const reduce_problem *problem = &tried->problem;
    if (tried->offsets)
        return (row){tried->offsets[number], 1,
                     tried->offsets[number + 1] - tried->offsets[number]};
    return (row){tried->first + number * problem->strides[0], problem->strides[1],
                 problem->shape[1]};
}

static void expect_row(const trial *tried, const int32_t *input, int64_t number,
                       int64_t results[][MOST_RESULTS]) {
    const row view = row_of(tried, number);
    entry *entries = calloc((size_t)view.length + 1, sizeof *entries);
    assert_non_null(entries);
    int64_t sum = 0, least = 0;
    for (int64_t i = 0; i < view.length; i++) {
        entries[i] = (entry){input[view.first + i * view.stride], i};
        sum += entries[i].value;
        least = entries[i].value < entries[least].value ? i : least;
    }
    qsort(entries, (size_t)view.length, sizeof *entries, best_first);
    for (int64_t i = 0, k = tried->problem.k; i < k; i++) {
        const entry expected = i < view.length ? entries[i] : (entry){INT32_MIN, -1};
        assert_memory_equal((int32_t *)results[0] + number * k + i, &expected.value,
                            sizeof expected.value);
        assert_int_equal(results[1][number * k + i], expected.position);
    }
    if (tried->problem.op_count > 2) {
        assert_int_equal(results[2][number], sum);
        assert_int_equal(results[3][number], view.length > 0 ? least : -1);
    }
    free(entries);
}

static void run_on(const trial *tried, const int32_t *input) {
    warp_device *device = tried->device;
    reduce_problem_info info;
    assert_ok(reduce_problem_describe(&tried->problem, &info));
    static int64_t results[MOST_OPS][MOST_RESULTS];
    void *outputs[MOST_OPS];
    size_t bytes[MOST_OPS];
    for (int i = 0; i < tried->problem.op_count; i++) {
        bytes[i] = (size_t)info.result_counts[i] * warp_dtype_bytes(info.result_dtypes[i]);
        assert_true(bytes[i] <= sizeof results[i]);
        assert_ok(warp_alloc(device, bytes[i], &outputs[i]));
    }
    int32_t *storage = device_copy(device, input, (size_t)tried->storage_count * sizeof *input);
    int64_t *offsets = NULL;
    if (tried->offsets) {
        offsets =
            device_copy(device, tried->offsets, (size_t)(info.output_count + 1) * sizeof *offsets);
        assert_ok(reduce_execute_segments(tried->plan, storage, offsets, outputs, NULL));
    } else {
        assert_ok(reduce_execute(tried->plan, storage + tried->first, outputs, NULL));
    }
    for (int i = 0; i < tried->problem.op_count; i++)
        assert_ok(warp_download(device, results[i], outputs[i], bytes[i]));
    for (int64_t number = 0; !tried->unspecified && number < info.output_count; number++)
        expect_row(tried, input, number, results);
    for (int i = 0; i < tried->problem.op_count; i++)
        warp_free(device, outputs[i]);
    warp_free(device, storage);
    warp_free(device, offsets);
}

/* Scattered values with ties; rising; falling; three values; and nearly all the lowest. */
static void run_on_each_pattern(const trial *tried) {
    int32_t *scattered = test_integers((size_t)tried->storage_count);
    int32_t *input = test_integers((size_t)tried->storage_count);
    for (int pattern = 0; pattern < 5; pattern++) {
        for (int32_t i = 0; i < tried->storage_count; i++)
            input[i] = (int32_t[]){scattered[i], i, -i, scattered[i] % 2,
                                   scattered[i] > 998 || i % 4099 == 2 ? i : INT32_MIN}[pattern];
        run_on(tried, input);
    }
    free(scattered);
    free(input);
}

static reduce_problem top_problem(int64_t k, bool fused) {
    return (reduce_problem){.ops = {REDUCE_TOPK, REDUCE_ARGTOPK, REDUCE_SUM, REDUCE_ARGMIN},
                            .op_count = fused ? 4 : 2,
                            .dtype = WARP_I32,
                            .k = k};
}

static void check_layouts(warp_device *device) {
    static const struct {
        int64_t rows, length, strides[2], first, k, parts;
        bool fused;
    } cases[] = {
        {37, 61, {-61, 1}, 36 * 61, 6, 0, false}, /* short rows, reversed and unaligned */
        {2, 9001, {9003, 1}, 1, 64, 3, true},     /* long rows in parts */
        {21, 300, {1, 21}, 0, 20, 2, true},       /* columns in parts */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial tried = {device, top_problem(cases[i].k, cases[i].fused), .first = cases[i].first};
        reduce_problem *problem = &tried.problem;
        problem->rank = 2;
        problem->axes = REDUCE_AXIS(1);
        problem->shape[0] = cases[i].rows;
        problem->shape[1] = cases[i].length;
        problem->strided = true;
        memcpy(problem->strides, cases[i].strides, sizeof cases[i].strides);
        reduce_problem_info info;
        assert_ok(reduce_problem_describe(problem, &info));
        tried.storage_count = tried.first + info.highest_offset + 1;
        tried.plan =
            make_plan(device, *problem,
                      (reduce_options){.constants = &(reduce_constant){"parts", cases[i].parts},
                                       .constant_count = cases[i].parts > 0});
        run_on_each_pattern(&tried);
        reduce_plan_destroy(tried.plan);
    }
}

static void every_layout_matches_a_stable_sort(void **state) {
    (void)state;
    on_every_backend(check_layouts);
}

/* On a GPU, rows of 4096 elements and more go to whole blocks. The cpu gets shares enough for
 * some to lie inside one row. */
static void check_segments(warp_device *device) {
    static const int64_t offsets[][9] = {
        {3, 3, 4, 11, 4106, 8202, 8202, 21000, 21010},
        {-70, 5, 2, INT64_MIN, 9, 20, 13005, INT64_MAX, 30}, /* bad */
        {0, 13000, 13001, 13005, 13009, 13009, 13500, 13600, 20000}};
    trial tried = {device, top_problem(9, true), .storage_count = 21010};
    tried.problem.rank = 1;
    tried.problem.axes = REDUCE_ALL_AXES;
    tried.problem.shape[0] = tried.storage_count;
    tried.problem.segmented = true;
    tried.problem.segment_count = COUNT_OF(*offsets) - 1;
    tried.plan = make_plan(
        device, tried.problem,
        (reduce_options){.constants = &(reduce_constant){"parts", 23},
                         .constant_count = !warp_device_supports(device, WARP_FEATURE_WARPS)});
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        tried.offsets = offsets[i];
        tried.unspecified = offsets[i][0] < 0;
        run_on_each_pattern(&tried);
    }
    reduce_plan_destroy(tried.plan);
}

static void short_segments_are_padded_and_long_ones_shared(void **state) {
    (void)state;
    on_every_backend(check_segments);
}

static void check_special_values(warp_device *device) {
    const float input[] = {-INFINITY, -0.0F, 0.0F,       -NAN,     INFINITY,
                           -0.0F,     NAN,   -0x1p-149F, -INFINITY};
    const float values[] = {NAN, NAN, INFINITY, -0.0F, 0.0F, -0.0F, -0x1p-149F, -INFINITY};
    const int64_t positions[] = {3, 6, 4, 1, 2, 5, 7, 0};
    reduce_problem problem = top_problem(COUNT_OF(values), false);
    problem.dtype = WARP_F32;
    problem.rank = 1;
    problem.axes = REDUCE_ALL_AXES;
    problem.shape[0] = INT64_C(1) << 33; /* so that positions have 64 bits */
    reduce_plan *plan = make_plan(device, problem,
                                  (reduce_options){.constants = &(reduce_constant){"parts", 2},
                                                   .constant_count = 1,
                                                   .variable_leading = true});
    void *storage = device_copy(device, input, sizeof input);
    char results[sizeof positions] = {0};
    void *outputs[] = {device_copy(device, results, sizeof values),
                       device_copy(device, results, sizeof positions)};
    assert_status(reduce_execute_leading(plan, problem.k - 1, storage, outputs, NULL),
                  WARP_INVALID_ARGUMENT, "fewer than k");
    assert_ok(reduce_execute_leading(plan, COUNT_OF(input), storage, outputs, NULL));
    assert_ok(warp_download(device, results, outputs[0], sizeof values));
    assert_memory_equal(results, values, sizeof values);
    assert_ok(warp_download(device, results, outputs[1], sizeof positions));
    assert_memory_equal(results, positions, sizeof positions);
    warp_free(device, storage);
    warp_free(device, outputs[0]);
    warp_free(device, outputs[1]);
    reduce_plan_destroy(plan);
}

static void nan_leads_and_zeros_keep_their_signs(void **state) {
    (void)state;
    on_every_backend(check_special_values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_matches_a_stable_sort),
        cmocka_unit_test(short_segments_are_padded_and_long_ones_shared),
        cmocka_unit_test(nan_leads_and_zeros_keep_their_signs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
