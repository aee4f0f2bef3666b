/* Users' ops: under every strategy, fused with ours and with each other, and when they are wrong.
 */
#include "fixture.h"

#include <stdio.h>

#define PARITY_HEAD                 \
    "#include \"values/total.h\"\n" \
    "#define parity_FIELDS(FIELD, op) FIELD(op, total_lanes, bits)\n"
#define PARITY_BODY                                                            \
    "FUNCTION parity_state parity_identity(void) {\n"                          \
    "    parity_state none = {SPLAT(total_lanes, 0)};\n"                       \
    "    return none;\n"                                                       \
    "}\n"                                                                      \
    "FUNCTION parity_state parity_absorb(parity_state all, tile elements) {\n" \
    "    for (int j = 0; j < elements.count; j++)\n"                           \
    "        all.bits ^= total_of(elements.at[j]);\n"                          \
    "    return all;\n"                                                        \
    "}\n"                                                                      \
    "FUNCTION parity_state parity_merge(parity_state a, parity_state b) {\n"   \
    "    a.bits ^= b.bits;\n"                                                  \
    "    return a;\n"                                                          \
    "}\n"
#define PARITY_FINISH "#define parity_finish(all, reduced) total_finish((all).bits)\n"

/* It starts with a UTF-8 mark, and ends in a comment with no line end. */
static const reduce_custom_op parity = {
    .name = "parity",
    .source = "\xEF\xBB\xBF" PARITY_HEAD "STATE(parity);\n" PARITY_BODY PARITY_FINISH "// xor",
    .like = REDUCE_SUM};

/* Its fields come from another file's macro, so no reading of this text could count them. */
static const reduce_custom_op lowest_at = {
    .name = "lowest_at",
    .source = "#include \"values/leader.h\"\r\n"
              "#define lowest_at_FIELDS(FIELD, op) leader_FIELDS(FIELD, op)\r\n"
              "#define lowest_at_state leader_state\r\n"
              "#define lowest_at_identity leader_identity\r\n"
              "#define lowest_at_absorb(leader, elements) leader_absorb(leader, elements, true)\r\n"
              "#define lowest_at_merge leader_merge\r\n"
              "#define lowest_at_finish leader_finish\r\n",
    .like = REDUCE_ARGMIN,
    .path = "my \"ops\"\\\nlowest é.h"};

enum { ROWS = 5, LENGTH = 44, OPS = 3 };

static reduce_problem fused_problem(void) {
    reduce_problem problem = matrix_problem(REDUCE_CUSTOM, WARP_I32, ROWS, LENGTH, REDUCE_AXIS(1));
    problem.ops[1] = REDUCE_SUM;
    problem.ops[2] = REDUCE_CUSTOM;
    problem.op_count = OPS;
    problem.custom_ops[0] = &parity;
    problem.custom_ops[2] = &lowest_at;
    return problem;
}

static void expect_answers(warp_device *device, reduce_plan *plan) {
    int32_t *input = test_integers(ROWS * LENGTH);
    int64_t expected[OPS][ROWS] = {{0}}, results[ROWS] = {0};
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < LENGTH; i++) {
            const int32_t *elements = input + row * LENGTH;
            expected[0][row] ^= elements[i];
            expected[1][row] += elements[i];
            expected[2][row] = elements[i] < elements[expected[2][row]] ? i : expected[2][row];
        }
    void *storage = device_copy(device, input, ROWS * LENGTH * sizeof *input), *outputs[OPS];
    for (int op = 0; op < OPS; op++)
        outputs[op] = device_copy(device, results, sizeof results);
    assert_ok(reduce_execute(plan, storage, outputs, NULL));
    for (int op = 0; op < OPS; op++) {
        assert_ok(warp_download(device, results, outputs[op], sizeof results));
        assert_memory_equal(results, expected[op], sizeof results);
        warp_free(device, outputs[op]);
    }
    warp_free(device, storage);
    free(input);
}

/* Whatever takes the built-in ops that they are like takes them too. One emulator tries them all.
 */
static void check_strategies(warp_device *device) {
    const reduce_problem problem = fused_problem();
    int ran = 0;
    for (size_t i = 0; reduce_strategy_at(i); i++) {
        if (ran > 0 && warp_device_describe(device)->backend == WARP_EMU64)
            return;
        reduce_plan *plan;
        const reduce_options named = {.strategy = reduce_strategy_at(i)->name};
        warp_status status = reduce_plan_create(device, &problem, &named, &plan);
        if (status == WARP_UNSUPPORTED_FEATURE)
            continue;
        assert_ok(status);
        expect_answers(device, plan);
        reduce_plan_destroy(plan);
        ran++;
    }
    assert_true(ran >= (warp_device_supports(device, WARP_FEATURE_WARPS) ? 9 : 3));
}

static void own_ops_get_every_strategy(void **state) {
    (void)state;
    on_every_backend(check_strategies);
}

static warp_status try_alone(warp_device *device, reduce_custom_op op, const char *strategy) {
    reduce_problem problem = matrix_problem(REDUCE_CUSTOM, WARP_I32, ROWS, LENGTH, REDUCE_AXIS(1));
    problem.custom_ops[0] = &op;
    reduce_plan *plan;
    warp_status status =
        reduce_plan_create(device, &problem, &(reduce_options){.strategy = strategy}, &plan);
    reduce_plan_destroy(plan);
    return status;
}

static void an_op_like_sum_is_not_added_atomically(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_EMU32);
    assert_status(try_alone(device, parity, "atomic"), WARP_UNSUPPORTED_FEATURE, "adding");
    warp_device_close(device);
}

static void check_mistakes(warp_device *device) {
    static const struct {
        const char *source, *words;
    } mistakes[] = {
        {PARITY_HEAD "STATE(parity);\nmisspelt x;\n" PARITY_BODY PARITY_FINISH, "dir/own.h"},
        {PARITY_HEAD
         "typedef struct { total_lanes bits, hidden; } parity_state;\n" PARITY_BODY PARITY_FINISH,
         "dir/own.h: parity_FIELDS must list all"},
        {PARITY_HEAD "STATE(parity);\n" PARITY_BODY
                     "#define parity_finish(all, reduced) SPLAT(f64_lanes, 1)",
         "must return the bits"},
    };
    const bool is_nvrtc = warp_device_describe(device)->backend == WARP_CUDA;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const reduce_custom_op op = {"parity", mistakes[i].source, REDUCE_SUM, "dir/own.h"};
        assert_status(try_alone(device, op, NULL), WARP_COMPILE_FAILED, mistakes[i].words);
        if (i == 0)
            assert_non_null(strstr(warp_error_message(), is_nvrtc ? "own.h(4)" : "own.h:4:"));
    }
}

static void mistakes_are_located_in_the_users_file(void **state) {
    (void)state;
    on_every_backend(check_mistakes);
}

static void gpu_compilers_take_own_ops(void **state) {
    (void)state;
    static const char *const targets[] = {"sm_90", "gfx90a"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        warp_device *device;
        if (warp_device_open_target(targets[i], &device) != WARP_OK)
            continue;
        assert_ok(try_alone(device, lowest_at, "serial"));
        warp_device_close(device);
    }
}

static void bad_descriptions_are_refused(void **state) {
    (void)state;
    static const struct {
        reduce_custom_op op;
        const char *words;
    } cases[] = {
        {{.source = ""}, "a name and a source"},
        {{.name = "mine"}, "a name and a source"},
        {{.name = "my op", .source = ""}, "\"my op\" is not"},
        {{.name = "2nd", .source = ""}, "lower-case letter"},
        {{.name = "a23456789012345678901234567890123", .source = ""}, "32 at most"},
        {{.name = "max", .source = ""}, "built-in"},
        {{.name = "real", .source = ""}, "kernels use"},
        {{.name = "parity", .source = ""}, "twice"},
        {{.name = "mine", .source = "", .like = REDUCE_TOPK}, "must be like"},
        {{.name = "mine", .source = "", .like = REDUCE_CUSTOM}, "must be like"},
    };
    reduce_problem problem = fused_problem();
    reduce_problem_info info;
    assert_string_equal(reduce_problem_op_name(&problem, 1), "sum");
    assert_string_equal(reduce_problem_op_name(&problem, 2), "lowest_at");
    assert_int_equal(reduce_problem_op_like(&problem, 2), REDUCE_ARGMIN);
    assert_null(reduce_problem_op_name(&problem, OPS));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem.custom_ops[2] = &cases[i].op;
        assert_status(reduce_problem_describe(&problem, &info), WARP_INVALID_ARGUMENT,
                      cases[i].words);
    }
    problem.custom_ops[2] = NULL;
    assert_status(reduce_problem_describe(&problem, &info), WARP_INVALID_ARGUMENT, "custom_ops[2]");
}

static void a_plan_outlives_the_op_and_tuning_follows_its_text(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    reduce_problem problem = fused_problem();
    char *text = strdup(parity.source);
    reduce_custom_op copy = {.name = "parity", .source = text, .like = REDUCE_SUM};
    problem.custom_ops[0] = &copy;
    reduce_plan *plan = make_plan(device, problem, (reduce_options){.strategy = "scalar"});
    text[strlen(text) - 1] = '!';
    reduce_tuning *tuning;
    assert_ok(reduce_tuning_create(&tuning));
    assert_ok(reduce_tuning_record(tuning, plan));
    assert_true(is_tuned(device, fused_problem(), (reduce_options){.tuning = tuning}));
    assert_false(is_tuned(device, problem, (reduce_options){.tuning = tuning}));
    free(text);
    expect_answers(device, plan);
    reduce_tuning_destroy(tuning);
    reduce_plan_destroy(plan);
    warp_device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_ops_get_every_strategy),
        cmocka_unit_test(an_op_like_sum_is_not_added_atomically),
        cmocka_unit_test(mistakes_are_located_in_the_users_file),
        cmocka_unit_test(gpu_compilers_take_own_ops),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(a_plan_outlives_the_op_and_tuning_follows_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
