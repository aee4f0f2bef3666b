/* What planning accepts, refuses and chooses. */
#include "fixture.h"

static reduce_problem_info describe(reduce_problem problem) {
    reduce_problem_info info;
    assert_ok(reduce_problem_describe(&problem, &info));
    return info;
}

static void result_types_follow_the_op_and_the_input(void **state) {
    (void)state;
    static const struct {
        reduce_op op;
        warp_dtype dtype, out_dtype, result;
    } cases[] = {
        {REDUCE_SUM, WARP_BF16, 0, WARP_BF16},       {REDUCE_SUM, WARP_BOOL, 0, WARP_I64},
        {REDUCE_PROD, WARP_U8, 0, WARP_U64},         {REDUCE_VAR, WARP_I16, 0, WARP_F64},
        {REDUCE_ABSMAX, WARP_I8, 0, WARP_U8},        {REDUCE_ABSMAX, WARP_BOOL, 0, WARP_BOOL},
        {REDUCE_MIN, WARP_I32, WARP_F16, WARP_F16},  {REDUCE_ARGMAX, WARP_F32, WARP_U8, WARP_I64},
        {REDUCE_ANY, WARP_F64, WARP_F32, WARP_BOOL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reduce_problem problem = matrix_problem(cases[i].op, cases[i].dtype, 2, 3, REDUCE_ALL_AXES);
        problem.out_dtype = cases[i].out_dtype;
        assert_int_equal(describe(problem).result_dtypes[0], cases[i].result);
    }
}

static void the_extent_covers_negative_strides(void **state) {
    (void)state;
    reduce_problem problem = matrix_problem(REDUCE_SUM, WARP_F32, 3, 5, REDUCE_AXIS(1));
    problem.strided = true;
    problem.strides[0] = -10;
    problem.strides[1] = 2;
    reduce_problem_info info = describe(problem);
    assert_int_equal(info.lowest_offset, -20);
    assert_int_equal(info.highest_offset, 8);
    assert_int_equal(info.output_count, 3);
    assert_int_equal(info.reduced_count, 5);
}

static void expect_bad_problem(reduce_problem problem, const char *words) {
    reduce_problem_info info;
    assert_status(reduce_problem_describe(&problem, &info), WARP_INVALID_ARGUMENT, words);
}

static void bad_problems_are_refused_by_cause(void **state) {
    (void)state;
    const reduce_problem good = matrix_problem(REDUCE_MAX, WARP_F32, 2, 3, REDUCE_AXIS(1));
    expect_bad_problem(matrix_problem(REDUCE_MAX, WARP_F32, 2, 0, REDUCE_AXIS(1)), "no elements");
    expect_bad_problem(matrix_problem(REDUCE_SUM, WARP_F32, 2, -1, 0), "negative");
    expect_bad_problem(matrix_problem(REDUCE_SUM, WARP_F32, INT64_MAX / 2, 4, 0), "overflows");
    expect_bad_problem(matrix_problem(REDUCE_SUM, WARP_F32, 2, 3, REDUCE_AXIS(2)), "axis");
    expect_bad_problem(matrix_problem(REDUCE_OP_END, WARP_F32, 2, 3, 0), "not an op");
    expect_bad_problem(matrix_problem(REDUCE_SUM, WARP_DTYPE_DEFAULT, 2, 3, 0), "dtype");
    reduce_problem problem = good;
    problem.ops[problem.op_count++] = REDUCE_MAX;
    expect_bad_problem(problem, "twice");
    problem = good;
    problem.strided = true;
    problem.strides[1] = INT64_MIN;
    expect_bad_problem(problem, "strides overflow");
    assert_int_equal(describe(matrix_problem(REDUCE_MAX, WARP_F32, 0, 0, 2)).output_count, 0);
}

static warp_status try_plan(warp_backend backend, reduce_problem problem, const char *strategy,
                            const char *constant, int64_t value) {
    warp_device *device = open_device(backend);
    reduce_options options = {strategy, &(reduce_constant){constant, value}, constant ? 1 : 0,
                              false, NULL};
    reduce_plan *plan;
    warp_status status = reduce_plan_create(device, &problem, &options, &plan);
    assert_true((status == WARP_OK) == (plan != NULL));
    reduce_plan_destroy(plan);
    warp_device_close(device);
    return status;
}

static void constants_are_validated(void **state) {
    (void)state;
    reduce_problem sum = matrix_problem(REDUCE_SUM, WARP_F32, 8, 4096, REDUCE_AXIS(1));
    assert_status(try_plan(WARP_EMU32, sum, NULL, "blok", 64), WARP_INVALID_SPEC_ID, "block, line");
    assert_status(try_plan(WARP_EMU32, sum, NULL, "block", 48), WARP_INVALID_VALUE,
                  "power of two from 32 to 1024");
    assert_status(try_plan(WARP_CPU, sum, NULL, "parts", 0), WARP_INVALID_VALUE, "parts");
    assert_status(try_plan(WARP_CPU, sum, "fastest", NULL, 0), WARP_INVALID_ARGUMENT, "warp_xor");
    assert_status(try_plan(WARP_EMU64, sum, NULL, "block", 32), WARP_UNSUPPORTED_FEATURE, "64");
    assert_status(try_plan(WARP_CPU, sum, NULL, "block", 64), WARP_UNSUPPORTED_FEATURE, "block");
    assert_status(try_plan(WARP_EMU32, sum, "serial", "parts", 2), WARP_UNSUPPORTED_FEATURE,
                  "serial has no constant parts");
    assert_ok(try_plan(WARP_EMU32, sum, NULL, "parts", 2));
    assert_ok(try_plan(WARP_EMU32, sum, NULL, "group", 2));
}

static void a_strategy_that_does_not_apply_says_why(void **state) {
    (void)state;
    reduce_problem max = matrix_problem(REDUCE_MAX, WARP_F32, 1, 4096, REDUCE_AXIS(1));
    static const struct {
        warp_backend backend;
        const char *strategy, *words;
    } cases[] = {
        {WARP_EMU64, "cluster", "sm_90"},      {WARP_EMU32, "atomic", "adding"},
        {WARP_EMU32, "short_rows", "at most"}, {WARP_EMU32, "columns", "more than one output"},
        {WARP_EMU32, "simd", "cpu strategy"},  {WARP_CPU, "warp_xor", "GPU strategy"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_status(try_plan(cases[i].backend, max, cases[i].strategy, NULL, 0),
                      WARP_UNSUPPORTED_FEATURE, cases[i].words);
    max.ops[0] = REDUCE_VAR;
    max.acc_dtype = WARP_I32;
    assert_status(try_plan(WARP_CPU, max, NULL, NULL, 0), WARP_UNSUPPORTED_FEATURE, "i32");
}

static void auto_matches_the_strategy_to_the_layout(void **state) {
    (void)state;
    static const struct {
        int64_t rows, columns;
        int axis;
        const char *strategy;
    } cases[] = {
        {1 << 20, 3, 1, "short_rows"},      {1 << 20, 256, 1, "warp_xor"},
        {1 << 14, 16384, 1, "warp_shared"}, {2, 1 << 16, 1, "cluster"},
        {1, 1 << 28, 1, "single_pass"},     {1 << 14, 4096, 0, "columns"},
    };
    warp_device *device = open_device(WARP_EMU32);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reduce_plan *plan = make_plan(device,
                                      matrix_problem(REDUCE_SUM, WARP_F32, cases[i].rows,
                                                     cases[i].columns, REDUCE_AXIS(cases[i].axis)),
                                      (reduce_options){0});
        const reduce_plan_info *info = reduce_plan_describe(plan);
        assert_string_equal(info->strategy, cases[i].strategy);
        assert_non_null(strstr(info->description, cases[i].strategy));
        assert_true(info->repeatable);
        reduce_plan_destroy(plan);
    }
    warp_device_close(device);
}

static void a_transposed_reversed_array_is_one_axis(void **state) {
    (void)state;
    reduce_problem problem = matrix_problem(REDUCE_SUM, WARP_F32, 30, 50, REDUCE_ALL_AXES);
    problem.strided = true;
    problem.strides[0] = -1;
    problem.strides[1] = 30;
    warp_device *device = open_device(WARP_CPU);
    reduce_plan *plan = make_plan(device, problem, (reduce_options){0});
    assert_non_null(strstr(reduce_plan_describe(plan)->description, "1 x 1500 in 1+1 axes"));
    reduce_plan_destroy(plan);
    warp_device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(result_types_follow_the_op_and_the_input),
        cmocka_unit_test(the_extent_covers_negative_strides),
        cmocka_unit_test(bad_problems_are_refused_by_cause),
        cmocka_unit_test(constants_are_validated),
        cmocka_unit_test(a_strategy_that_does_not_apply_says_why),
        cmocka_unit_test(auto_matches_the_strategy_to_the_layout),
        cmocka_unit_test(a_transposed_reversed_array_is_one_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
