/* Tunings through the C API: what an entry matches, and the file's text. */
#include "fixture.h"

#include <stdio.h>
#include <unistd.h>

#define HEADING "reduce-tuning 1\n"
#define ROWS_PROBLEM "i32 sum:i64:i64 keep 6:200:1 reduce 200:1"

static const reduce_constant unroll_two = {"unroll", 2};
static const reduce_options scalar_unrolled = {"scalar", &unroll_two, 1, false, NULL};

static reduce_problem rows(void) {
    return matrix_problem(REDUCE_SUM, WARP_I32, 6, 200, REDUCE_AXIS(1));
}

static reduce_tuning *tuning_of(const char *text) {
    reduce_tuning *tuning;
    assert_ok(reduce_tuning_create(&tuning));
    assert_ok(reduce_tuning_add_text(tuning, text, "text"));
    return tuning;
}

/* Valid until the next call. */
static const char *text_of(const reduce_tuning *tuning) {
    static char kept[1024];
    char *text;
    assert_ok(reduce_tuning_text(tuning, &text));
    snprintf(kept, sizeof kept, "%s", text);
    free(text);
    return kept;
}

static reduce_tuning *recorded(warp_device *device, reduce_problem problem,
                               reduce_options options) {
    reduce_tuning *tuning = tuning_of(HEADING);
    reduce_plan *plan = make_plan(device, problem, options);
    assert_ok(reduce_tuning_record(tuning, plan));
    reduce_plan_destroy(plan);
    return tuning;
}

/* Destroys the original. */
static reduce_tuning *edited(reduce_tuning *original, const char *part, const char *replacement) {
    const char *text = text_of(original), *found = strstr(text, part);
    assert_non_null(found);
    char changed[2048];
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(found - text), text, replacement,
             found + strlen(part));
    reduce_tuning_destroy(original);
    return tuning_of(changed);
}

static void a_recorded_plan_comes_back_from_a_file(void **state) {
    reduce_tuning *tuning = recorded(*state, rows(), scalar_unrolled);
    assert_non_null(strstr(text_of(tuning), " | " ROWS_PROBLEM " | scalar unroll=2\n"));
    char path[] = P_tmpdir "/tuning-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(text_of(tuning), file);
    fclose(file);
    reduce_tuning_destroy(tuning);
    assert_ok(reduce_tuning_load(path, &tuning));
    unlink(path);
    assert_true(reduce_tuning_covers(tuning, *state));

    reduce_plan *tuned = make_plan(*state, rows(), (reduce_options){.tuning = tuning});
    reduce_tuning_destroy(tuning);
    reduce_plan *named = make_plan(*state, rows(), scalar_unrolled);
    char expected[512];
    snprintf(expected, sizeof expected, "%s; tuned", reduce_plan_describe(named)->description);
    assert_string_equal(reduce_plan_describe(tuned)->description, expected);
    for (size_t i = 0; reduce_constant_at(i); i++)
        assert_int_equal(reduce_plan_describe(tuned)->constants[i],
                         strcmp(reduce_constant_at(i)->name, "unroll") == 0 ? 2 : 0);
    reduce_plan_destroy(tuned);
    reduce_plan_destroy(named);

    assert_status(reduce_tuning_load(path, &tuning), WARP_SYSTEM_ERROR, path);
    assert_null(tuning);
}

static void equal_problems_share_an_entry(void **state) {
    reduce_problem fused = rows();
    fused.ops[fused.op_count++] = REDUCE_MAX;
    reduce_tuning *tuning = recorded(*state, fused, scalar_unrolled);
    const reduce_options options = {.tuning = tuning};
    reduce_problem respelt = {.ops = {REDUCE_MAX, REDUCE_SUM},
                              .op_count = 2,
                              .dtype = WARP_I32,
                              .acc_dtype = WARP_I64,
                              .rank = 5,
                              .shape = {2, 3, 1, 20, 10},
                              .strided = true,
                              .strides = {600, 200, 7, 1, 20},
                              .axes = REDUCE_AXIS(3) | REDUCE_AXIS(4)};
    assert_true(is_tuned(*state, respelt, options));
    respelt.strides[0]++;
    assert_false(is_tuned(*state, respelt, options));
    fused.shape[1]++;
    assert_false(is_tuned(*state, fused, options));
    assert_false(is_tuned(*state, rows(), options));
    reduce_tuning_destroy(tuning);
}

static void k_segments_and_a_fixed_order_are_part_of_the_problem(void **state) {
    const reduce_problem top = {.ops = {REDUCE_TOPK},
                                .op_count = 1,
                                .dtype = WARP_I32,
                                .rank = 1,
                                .shape = {200},
                                .axes = REDUCE_ALL_AXES,
                                .k = 2};
    reduce_tuning *tuning = recorded(*state, top, (reduce_options){.strategy = "simd_select"});
    reduce_problem others[] = {top, top, top};
    others[0].k++;
    others[1].segmented = true;
    others[1].segment_count = 1;
    others[2].reproducible = true;
    assert_true(is_tuned(*state, top, (reduce_options){.tuning = tuning}));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(is_tuned(*state, others[i], (reduce_options){.tuning = tuning}));
    reduce_tuning_destroy(tuning);
}

static void only_plain_auto_is_tuned(void **state) {
    reduce_tuning *tuning = recorded(*state, rows(), scalar_unrolled);
    assert_true(is_tuned(*state, rows(), (reduce_options){.strategy = "auto", .tuning = tuning}));
    const reduce_options others[] = {
        {0},
        {.strategy = "simd", .tuning = tuning},
        {.constants = &unroll_two, .constant_count = 1, .tuning = tuning},
        {.variable_leading = true, .tuning = tuning}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(is_tuned(*state, rows(), others[i]));
    reduce_tuning_destroy(tuning);
}

static void entries_that_do_not_apply_leave_it_to_the_planner(void **state) {
    const struct {
        const char *part, *replacement;
        bool covers;
    } edits[] = {{reduce_version(), "0.0.1", false},
                 {" | i32", " Pro | i32", false},
                 {"scalar", "warp_xor", true},
                 {"unroll=2", "block=64", true},
                 {"scalar unroll=2", "auto", true}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        reduce_tuning *tuning =
            edited(recorded(*state, rows(), scalar_unrolled), edits[i].part, edits[i].replacement);
        assert_int_equal(reduce_tuning_covers(tuning, *state), edits[i].covers);
        assert_false(is_tuned(*state, rows(), (reduce_options){.tuning = tuning}));
        reduce_tuning_destroy(tuning);
    }
}

static void floats_are_never_added_atomically(void **state) {
    (void)state;
    warp_device *gpu = open_device(WARP_EMU32);
    const reduce_problem floats = matrix_problem(REDUCE_SUM, WARP_F32, 1, 5000, REDUCE_AXIS(1));
    reduce_tuning *tuning = recorded(gpu, floats, (reduce_options){.strategy = "serial"});
    assert_true(is_tuned(gpu, floats, (reduce_options){.tuning = tuning}));
    reduce_plan *atomic = make_plan(gpu, floats, (reduce_options){.strategy = "atomic"});
    assert_status(reduce_tuning_record(tuning, atomic), WARP_INVALID_ARGUMENT, "no fixed order");
    tuning = edited(tuning, "serial", "atomic");
    assert_false(is_tuned(gpu, floats, (reduce_options){.tuning = tuning}));
    reduce_plan_destroy(atomic);
    reduce_tuning_destroy(tuning);
    warp_device_close(gpu);
}

static void text_is_tidied_and_the_last_entry_counts(void **state) {
    (void)state;
    reduce_tuning *tuning = tuning_of("\xEF\xBB\xBF\r\n reduce-tuning  1\r\n\r\n"
                                      "9.0 | card | b | old\r\n"
                                      "9.0|card|a|novel\tdepth=3  width=4 \r\n"
                                      "9.0 |  card | b | new");
    assert_string_equal(text_of(tuning),
                        HEADING "9.0 | card | a | novel depth=3 width=4\n9.0 | card | b | new\n");
    reduce_tuning_destroy(tuning);
}

static void bad_text_is_located_and_adds_nothing(void **state) {
    (void)state;
    static char long_line[5000], misspelt[64];
    memset(long_line, 'x', sizeof long_line - 1);
    snprintf(misspelt, sizeof misspelt, HEADING "%s | d | p | smid", reduce_version());
    const char *const refusals[][2] = {
        {"", "f:1: not a tuning file"},
        {"\n{\"op\": \"sum\"}", "f:2: not a tuning file"},
        {"\x01", "f:1: not a tuning file"},
        {long_line, "f:1: not a tuning file: a line is longer"},
        {"reduce-tuning 2\n", "f:1: has format 2"},
        {HEADING "v | d | p | s\n\nv | d | p\n", "f:4: an entry is"},
        {HEADING "v | d | | s\n", "f:2: an entry is"},
        {HEADING "v | d | p | s | more\n", "f:2: an entry is"},
        {HEADING "v | d | p | s block=\n", "f:2: \"block=\" is not a constant"},
        {HEADING "v | d | p | s block=99999999999999999999\n", "is not a constant"},
        {misspelt, "f:2: unknown strategy \"smid\""}};
    reduce_tuning *tuning = tuning_of(HEADING);
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_status(reduce_tuning_add_text(tuning, refusals[i][0], "f"), WARP_INVALID_ARGUMENT,
                      refusals[i][1]);
    assert_string_equal(text_of(tuning), HEADING);
    reduce_tuning_destroy(tuning);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recorded_plan_comes_back_from_a_file),
        cmocka_unit_test(equal_problems_share_an_entry),
        cmocka_unit_test(k_segments_and_a_fixed_order_are_part_of_the_problem),
        cmocka_unit_test(only_plain_auto_is_tuned),
        cmocka_unit_test(entries_that_do_not_apply_leave_it_to_the_planner),
        cmocka_unit_test(floats_are_never_added_atomically),
        cmocka_unit_test(text_is_tidied_and_the_last_entry_counts),
        cmocka_unit_test(bad_text_is_located_and_adds_nothing),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_cpu);
}
