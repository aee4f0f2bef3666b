/* The references and bounds, against answers worked out by hand. */
#include "fixture.h"

#include "check/judge.h"

/* Of the case's first output. */
static reference reference_for(const char *config, int64_t extra_chain) {
    case_list *list = load_cases(config);
    const bench_case *bench = &list->cases[0];
    void *storage = make_storage(bench);
    oracle answers = oracle_create(bench, SIZE_MAX);
    oracle_read(&answers, storage);
    question asked = question_of(bench, 0, extra_chain);
    reference answer;
    rule_for(&asked)->finish(&asked, &answers.kept[0], &answer);
    oracle_destroy(&answers);
    free(storage);
    case_list_free(list);
    return answer;
}

static reference of_values(const char *op, const char *dtype, int length, const char *values) {
    char *config = text_format("{'op': '%s', 'dtype': '%s', 'shape': [%d], 'data': {'values': %s}}",
                               op, dtype, length, values);
    reference answer = reference_for(config, 0);
    free(config);
    return answer;
}

static void assert_near(number got, number wanted, number relative) {
    if (!(fabsl(got - wanted) <= relative * fabsl(wanted)))
        fail_msg("%.21Lg is not %.21Lg", got, wanted);
}

static bool accepts(reference answer, warp_dtype dtype, number value) {
    return measure_output(format_of(dtype), &answer, number_to_element(value, dtype)).right;
}

static void references_outdo_f64(void **state) {
    (void)state;
    assert_near(of_values("sum", "f64", 300000, "[1e18, 1e-3, -1e18]").value, 1e5L * 1e-3, 0x1p-58);
    assert_near(of_values("var", "f64", 300000,
                          "[4503599627370497, 4503599627370498, "
                          "4503599627370498]")
                    .value,
                2.0L / 9, 0x1p-57);
    assert_near(of_values("l2", "f64", 40000, "[1e300]").value, 200.0L * 1e300, 0x1p-60);
    assert_near(of_values("logsumexp", "f64", 3000, "[0.3, -2.77, -11.5]").value,
                logl(1000 * (expl(0.3) + expl(-2.77) + expl(-11.5))), 0x1p-58);
    assert_near(of_values("prod", "f64", 300, "[1e300, 3, 1e-300]").value,
                powl(1e300 * 3.0L * 1e-300, 100), 0x1p-55);
}

static void a_sum_has_the_documented_bound(void **state) {
    (void)state;
    const char *config = "{'op': 'sum', 'shape': [1024], 'data': {'values': [3, -1]}}";
    reference answer = reference_for(config, 0);
    assert_near(answer.high - answer.value, (64 + 10) * 0x1p-23 * 2048, 1e-9);
    assert_near(answer.value - answer.low, (64 + 10) * 0x1p-23 * 2048, 1e-9);
    answer = reference_for(config, 26);
    assert_near(answer.high - answer.value, 100 * 0x1p-23 * 2048, 1e-9);
    answer = reference_for(config, 1000000);
    assert_near(answer.high - answer.value, (74 + 1024) * 0x1p-23 * 2048, 1e-9);
}

static void only_what_rounds_from_the_range_is_right(void **state) {
    (void)state;
    reference answer = {.value = 257.25, .low = 257.125, .high = 257.375};
    assert_true(accepts(answer, WARP_BF16, 258));
    assert_false(accepts(answer, WARP_BF16, 256));
    assert_true(accepts(answer, WARP_I32, 257));
    assert_false(accepts(answer, WARP_I32, 258));
    assert_true(accepts(answer, WARP_U8, 255));
    assert_true(accepts(answer, WARP_BOOL, 1));
    assert_false(accepts(answer, WARP_BOOL, 0));
    assert_true(accepts(answer, WARP_F32, 257.375));
    assert_false(accepts(answer, WARP_F32, nextafterf(257.375f, 300)));

    measure size = measure_output(format_of(WARP_BF16), &answer, number_to_element(258, WARP_BF16));
    assert_true(size.error == 0.75 && size.bound == 1.125 && size.ulp == 2);
}

static void nan_and_infinity_never_pass_by_accident(void **state) {
    (void)state;
    reference finite = of_values("sum", "f32", 9, "[1e30, -1e30, 1]");
    assert_false(accepts(finite, WARP_F32, NAN) || accepts(finite, WARP_F32, INFINITY));
    assert_false(measure_output(format_of(WARP_F32), &finite, 0xffffffff).right);
    reference unbounded = {.value = 1, .low = -INFINITY, .high = INFINITY};
    assert_false(accepts(unbounded, WARP_F32, NAN));
    reference nan = of_values("sum", "f32", 2, "['inf', '-inf']");
    assert_true(accepts(nan, WARP_F32, NAN));
    assert_false(accepts(nan, WARP_F32, 0) || accepts(nan, WARP_F32, INFINITY));
}

static void overflow_is_allowed_only_where_some_order_meets_it(void **state) {
    (void)state;
    assert_int_equal(of_values("sum", "f32", 2, "[3e38, -3e38]").also, 0);
    assert_int_equal(of_values("sum", "f32", 3, "[3e38, -3e38]").also, IS_PLUS_INF);
    assert_int_equal(of_values("sum", "f32", 4, "[3e38, -3e38]").also,
                     IS_PLUS_INF | IS_MINUS_INF | IS_NAN);
    assert_int_equal(of_values("mean", "f16", 9, "[60000]").also, 0);
    assert_int_equal(of_values("l2", "f32", 4, "[1e30]").also, 0);
    assert_int_equal(of_values("std", "f32", 4, "[1e30, -1e30]").also, 0);
    assert_int_equal(of_values("prod", "f32", 3, "[1e30, -1e30, 1e-30]").also, IS_MINUS_INF);
    assert_int_equal(of_values("prod", "f32", 3, "[1e30, 1e30, 0]").also, IS_NAN);
    assert_true(accepts(of_values("prod", "f32", 3, "[1e-30, 1e-30, 1e30]"), WARP_F32, 0));
    assert_false(accepts(of_values("prod", "f32", 2, "[1e-30, 1e30]"), WARP_F32, 0));
}

static void a_variance_is_held_to_itself_not_to_the_mean(void **state) {
    (void)state;
    reference answer = of_values("var", "f32", 1000, "[10001, 9999]");
    assert_true(accepts(answer, WARP_F32, 1.00001));
    assert_false(accepts(answer, WARP_F32, 1.0001));
    assert_false(accepts(of_values("var", "f32", 1000, "[0.1]"), WARP_F32, FLT_TRUE_MIN));

    /* A declared chain may put the mean that much further off. */
    const char *config = "{'op': 'std', 'shape': [1000], 'data': {'values': [1]}}";
    assert_near(reference_for(config, 998).high, 1000 * 0x1p-23, 1e-9);
    config = "{'op': 'var', 'shape': [1000], 'data': {'values': [10001, 9999]}}";
    assert_true(accepts(reference_for(config, 1), WARP_F32, 1.005));
    assert_false(accepts(reference_for(config, 1), WARP_F32, 1.01));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_outdo_f64),
        cmocka_unit_test(a_sum_has_the_documented_bound),
        cmocka_unit_test(only_what_rounds_from_the_range_is_right),
        cmocka_unit_test(nan_and_infinity_never_pass_by_accident),
        cmocka_unit_test(overflow_is_allowed_only_where_some_order_meets_it),
        cmocka_unit_test(a_variance_is_held_to_itself_not_to_the_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
