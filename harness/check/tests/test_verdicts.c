/* What a verdict reports, and how subjects that share a workbench are kept apart. */
#include "fixture.h"
#include "textbook.h"

static verdict verdict_of(warp_device *device, const char *config, fault planted) {
    case_list *list = load_cases(config);
    textbook book = {.bench = list->cases, .planted = planted};
    verdict outcome =
        check_with_offsets(device, list->cases, textbook_subject(&book), &book.offsets);
    case_list_free(list);
    return outcome;
}

static void expect_is_held_to_the_bound(void **cpu) {
    static const struct {
        const char *op, *dtype, *values, *expect;
        bool passes;
    } rows[] = {
        {"sum", "f32", "1", "4.00001", true},
        {"sum", "f32", "1", "4.001", false},
        {"sum", "bf16", "1", "4.01", true},
        {"sum", "bf16", "1", "4.03", false},
        {"sum", "f32", "0", "'-0'", false},
        {"sum", "f32", "1, -1, 1, -0.9999999", "0", false},
        {"sum", "f32", "1", "'nan'", false},
        {"sum", "f32", "'nan'", "'nan'", true},
        {"sum", "f32", "'nan'", "4", false},
        {"sum", "f32", "'inf'", "3e38", false},
        {"max", "f32", "1", "1.0000001", false},
        {"max", "f32", "0.1", "0.1", true},
        {"max", "u8", "255", "300", false},
        {"max", "u8", "0", "'nan'", false},
        {"max", "u64", "'18446744073709551615'", "'18446744073709551614'", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *config = text_format(
            "{'op': '%s', 'dtype': '%s', 'shape': [4], 'data': {'values': [%s]}, 'expect': [%s]}",
            rows[i].op, rows[i].dtype, rows[i].values, rows[i].expect);
        verdict outcome = verdict_of(*cpu, config, NO_FAULT);
        if (outcome.passed != rows[i].passes)
            fail_msg("%s: %s", config, outcome.passed ? "passed" : outcome.reason);
        assert_contains(outcome.reason, outcome.passed ? "" : "\"expect\" says");
        free(config);
    }
}

static void a_failure_names_the_first_wrong_output(void **cpu) {
    verdict outcome =
        verdict_of(*cpu,
                   "{'op': 'max+sum', 'dtype': 'i32', 'shape': [3000, 2], "
                   "'axes': [1], 'data': {'values': [7, 0], 'set': {'4001': 1, '5001': 1}}}",
                   DROPS_FIRST);
    assert_false(outcome.passed);
    assert_contains(outcome.reason,
                    "on the case's data: max[0] is 0 (bits 0x00000000), but should be 7");
    assert_true(outcome.error == 7 && outcome.bound == 0);
}

static void errors_are_measured(void **cpu) {
    verdict outcome = verdict_of(
        *cpu, "{'op': 'sum', 'dtype': 'bf16', 'shape': [515], 'data': {'values': [1]}}", NO_FAULT);
    assert_true(outcome.passed && outcome.error == 1 && outcome.error_ulps == 0.25);
    assert_true(outcome.bound > 2 && outcome.bound < 2.01);
}

static void nonfinite_values_are_counted_and_located(void **cpu) {
    verdict outcome = verdict_of(
        *cpu,
        "{'op': 'sum', 'shape': [4, 5], 'axes': [1], 'strides': [6, 1], "
        "'data': {'values': [1], 'set': {'5': 'nan', '13': 'inf', '14': 'inf', '19': 'nan'}}}",
        NO_FAULT);
    assert_true(outcome.passed);
    assert_int_equal(outcome.nonfinite_inputs, 3);
    assert_int_equal(outcome.first_nonfinite_input, 13);
    assert_int_equal(outcome.nonfinite_outputs, 2);
    assert_int_equal(outcome.first_nonfinite_output, 2);
}

static void hashes_follow_the_bits(void **cpu) {
    verdict a = verdict_of(*cpu, "{'op': 'sum', 'shape': [99]}", NO_FAULT);
    verdict b = verdict_of(*cpu, "{'op': 'max', 'shape': [99]}", NO_FAULT);
    verdict c = verdict_of(*cpu, "{'op': 'sum', 'shape': [99], 'seed': 1}", NO_FAULT);
    assert_true(a.input_hash == b.input_hash && a.output_hash != b.output_hash);
    assert_true(a.input_hash != c.input_hash && a.output_hash != c.output_hash);
}

static void the_input_hash_is_the_same_on_every_backend(void **cpu) {
    const char *config = "{'op': 'sum', 'shape': [9, 11], 'strides': [-16, 1], 'offset': 130}";
    warp_device *emulator;
    assert_ok(warp_device_open(WARP_EMU32, 0, &emulator));
    assert_int_equal(verdict_of(emulator, config, NO_FAULT).input_hash,
                     verdict_of(*cpu, config, NO_FAULT).input_hash);
    warp_device_close(emulator);
}

static warp_status refuse(void *context, const void *input, void *const *outputs,
                          warp_stream stream) {
    (void)context, (void)input, (void)outputs, (void)stream;
    return warp_fail(WARP_KERNEL_FAULT, "out of order");
}

static void blame_falls_on_the_guilty_alone(void **cpu) {
    case_list *list = load_cases("{'op': 'sum', 'dtype': 'i32', 'shape': [100]}");
    textbook vandal = {list->cases, .planted = WRITES_TO_INPUT}, right = {.bench = list->cases};
    subject subjects[] = {textbook_subject(&vandal), {.execute = refuse}, textbook_subject(&right)};
    verdict outcomes[COUNT_OF(subjects)];
    check_subjects(*cpu, list->cases, subjects, COUNT_OF(subjects), outcomes);
    assert_contains(outcomes[0].reason, "changed its input");
    assert_string_equal(outcomes[1].reason, "out of order");
    assert_true(!outcomes[0].passed && !outcomes[1].passed && outcomes[2].passed);
    case_list_free(list);
}

static void a_peer_is_spared_the_special_values_only(void **cpu) {
    case_list *list = load_cases("{'op': 'max', 'shape': [1003]}");
    textbook lax = {list->cases, .planted = SKIPS_NAN},
             wrong = {list->cases, .planted = DROPS_TAIL};
    subject subjects[] = {textbook_subject(&lax), textbook_subject(&wrong), textbook_subject(&lax)};
    subjects[0].ordinary_values_only = subjects[1].ordinary_values_only = true;
    verdict outcomes[COUNT_OF(subjects)];
    check_subjects(*cpu, list->cases, subjects, COUNT_OF(subjects), outcomes);
    assert_true(outcomes[0].passed && !outcomes[1].passed && !outcomes[2].passed);
    case_list_free(list);
}

static void a_peer_may_order_ties_as_it_likes(void **cpu) {
    case_list *list = load_cases("{'op': 'argtopk+topk', 'k': 5, 'shape': [3, 70], 'axes': [1], "
                                 "'data': {'values': [0, '-0', -1]}}");
    static const fault faults[] = {LAST_TIE, REPEATS_AN_INDEX, UNSORTED_WINNERS, DROPS_TAIL};
    textbook books[COUNT_OF(faults)];
    subject subjects[COUNT_OF(faults)];
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        books[i] = (textbook){list->cases, .planted = faults[i]};
        subjects[i] = textbook_subject(&books[i]);
        subjects[i].ordinary_values_only = true;
    }
    verdict outcomes[COUNT_OF(faults)];
    check_subjects(*cpu, list->cases, subjects, COUNT_OF(subjects), outcomes);
    assert_string_equal(outcomes[0].reason, "");
    assert_contains(outcomes[1].reason, "argtopk[0][1] repeats the index 0");
    assert_true(!outcomes[2].passed && !outcomes[3].passed);
    case_list_free(list);
}

static void expect_covers_every_place_of_ragged_rows(void **cpu) {
#define RAGGED_TOP                                                                               \
    "{'op': 'topk+argtopk', 'k': 2, 'shape': [8], 'segments': [1, 4, 7], "                       \
    "'data': {'values': [9, 1, 'nan', 3, '-0', 0, -1, 9]}, 'expect': {'topk': ['nan', 3, '-0', " \
    "0], "
    assert_true(verdict_of(*cpu, RAGGED_TOP "'argtopk': [1, 2, 0, 1]}}", NO_FAULT).passed);
    assert_contains(verdict_of(*cpu, RAGGED_TOP "'argtopk': [1, 2, 0, 4]}}", NO_FAULT).reason,
                    "argtopk[1][1] (offsets 4 to 7) is 1");
}

/* A config refuses such rows, but the library takes them. */
static void rows_shorter_than_k_are_padded(void **cpu) {
    case_list *list = load_cases("{'op': 'topk+argtopk', 'k': 5, 'shape': [60], 'segments': "
                                 "{'rows': 12, 'lengths': 'equal'}}");
    list->cases->segments = &(segments_spec){.lengths = LENGTHS_SKEWED, .empty_share = 0.2};
    reduce_plan *plan;
    assert_ok(reduce_plan_create(*cpu, &list->cases->problem, NULL, &plan));
    verdict outcome = check_plan(*cpu, list->cases, plan);
    assert_string_equal(outcome.reason, "");
    assert_true(outcome.nonfinite_outputs > 0);
    reduce_plan_destroy(plan);
    case_list_free(list);
}

static void the_input_hash_covers_the_offsets(void **cpu) {
    verdict a = verdict_of(*cpu, "{'op': 'sum', 'shape': [9], 'segments': [0, 4, 9]}", NO_FAULT);
    verdict b = verdict_of(*cpu, "{'op': 'sum', 'shape': [9], 'segments': [0, 5, 9]}", NO_FAULT);
    assert_true(a.passed && b.passed && a.input_hash != b.input_hash);
}

/* So many rows that their summaries are not kept. */
static void many_short_rows_are_checked_too(void **cpu) {
    const char *config = "{'op': 'sum', 'shape': [2, 30000], 'axes': [0]}";
    assert_true(verdict_of(*cpu, config, NO_FAULT).passed);
    assert_contains(verdict_of(*cpu, config, SKIPS_LAST_OUTPUT).reason, "sum[29999] is");
}

static void a_case_too_big_is_refused(void **cpu) {
    case_list *list = load_cases("{'op': 'sum', 'shape': [281474976710656]}");
    workbench *work;
    assert_int_equal(workbench_create(*cpu, NULL, list->cases, &work), WARP_OUT_OF_MEMORY);
    assert_contains(warp_error_message(), "the device has");
    case_list_free(list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expect_is_held_to_the_bound),
        cmocka_unit_test(a_failure_names_the_first_wrong_output),
        cmocka_unit_test(errors_are_measured),
        cmocka_unit_test(nonfinite_values_are_counted_and_located),
        cmocka_unit_test(hashes_follow_the_bits),
        cmocka_unit_test(the_input_hash_is_the_same_on_every_backend),
        cmocka_unit_test(blame_falls_on_the_guilty_alone),
        cmocka_unit_test(a_peer_is_spared_the_special_values_only),
        cmocka_unit_test(a_peer_may_order_ties_as_it_likes),
        cmocka_unit_test(expect_covers_every_place_of_ragged_rows),
        cmocka_unit_test(rows_shorter_than_k_are_padded),
        cmocka_unit_test(the_input_hash_covers_the_offsets),
        cmocka_unit_test(many_short_rows_are_checked_too),
        cmocka_unit_test(a_case_too_big_is_refused),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_device);
}
