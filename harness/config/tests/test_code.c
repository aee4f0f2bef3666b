/* Configs that define ops and kernels. */
#include "config/case.h"
#include "config/tests/quotes.h"
#include "data/data_spec.h"
#include "support/json.h"
#include "support/tests/scratch.h"

#include <stdlib.h>
#include <sys/stat.h>

#define SUM "{'op': 'sum', 'shape': [9], "
#define MINE SUM "'kernels': {'mine': {'source': 'code.h'}}, "

static case_list *loaded;

/* The cases last until the next call. */
static warp_status parse(const char *quoted, const char *strategy) {
    mkdir("sub", 0700);
    scratch_write("sub/code.h", "\xef\xbb\xbftext");
    char *text = with_double_quotes(quoted);
    case_list_free(loaded);
    warp_status status = config_parse(
        "sub/c.json", text, (case_overrides){.strategy = strategy, .allow_code = true}, &loaded);
    free(text);
    return status;
}

static const bench_case *load(const char *quoted, const char *strategy, size_t count) {
    if (parse(quoted, strategy) != WARP_OK)
        fail_msg("%s", warp_error_message());
    assert_int_equal(loaded->count, count);
    return loaded->cases;
}

static void an_op_is_fused_and_has_answers(void **state) {
    (void)state;
    const bench_case *bench =
        load("{'ops': {'cubes': {'file': 'code.h'}, 'where': {'file': 'code.h', 'like': 'argmax'}},"
             " 'op': 'mean+where+cubes', 'shape': [9], 'expect': {'cubes': 7}}",
             NULL, 1);
    assert_string_equal(bench->key, "mean+where+cubes f32 [9] uniform cold");
    assert_string_equal(bench->problem.custom_ops[2]->source, "text");
    assert_int_equal(bench->problem.custom_ops[2]->like, REDUCE_SUM);
    assert_int_equal(bench->info.result_dtypes[1], WARP_I64);
    assert_int_equal(bench->expect->answers[1].count, 0);
    assert_int_equal(bench->expect->answers[2].count, 1);
    assert_string_equal(loaded->input_paths[1], "sub/code.h");
}

static void our_strategies_take_only_the_constants_that_they_know(void **state) {
    (void)state;
    static const char CONFIG[] =
        MINE "'strategy': ['auto', 'mine'], 'constants': {'tile': [3, 5, 7], 'block': [32, 64]}}";
    const bench_case *cases = load(CONFIG, NULL, 2 + 6);
    for (size_t i = 0; i < 8; i++) {
        assert_int_equal(cases[i].kernel != NULL, i >= 2);
        assert_int_equal(cases[i].constant_count, i < 2 ? 1 : 2);
        assert_int_equal(cases[i].constants[0].value, i % 2 ? 64 : 32);
    }
    assert_int_equal(cases[7].constants[1].value, 7);
    load(CONFIG, "simd", 2);
    load(CONFIG, "MINE", 6);
    load(MINE "'strategy': ['auto', 'mine'], 'constants': [{'a': 1}, {'b': 2}]}", NULL, 1 + 2);
    load(MINE "'strategy': 'mine', 'constants': {'block': 96}}", NULL, 1);
}

static void a_case_written_back_brings_its_code(void **state) {
    (void)state;
    const bench_case *bench =
        load("{'ops': {'cubes': {'file': 'code.h', 'like': 'l2'}}, 'op': 'cubes+topk', 'k': 2,"
             " 'kernels': {'built': {'library': 'code.h'}}, 'strategy': 'built', 'shape': [9],"
             " 'segments': {'rows': 2, 'lengths': 'equal'}, 'reproducible': true}",
             NULL, 1);
    assert_int_equal(*bench->kernel->path, '/');
    cJSON *config = case_to_config(bench, "cpu", bench->strategy);
    char *text = json_print(config);
    bench = load(text, NULL, 1);
    assert_string_equal(bench->key,
                        "cubes+topk f32 [9] segments=2:equal k=2 reproducible uniform cold");
    assert_int_equal(bench->problem.custom_ops[0]->like, REDUCE_L2);
    assert_null(bench->kernel->source);
    cJSON_Delete(config);
    free(text);
}

static void bad_definitions_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SUM "'ops': ['sum']}", "ops: must be an object"},
        {SUM "'ops': {'a': 'code.h'}}", "ops.a: must be an object"},
        {SUM "'ops': {'Max': {'file': 'code.h'}}}", "already an op called \"max\""},
        {SUM "'ops': {'a b': {'file': 'code.h'}}}", "C identifier"},
        {SUM "'ops': {'a': {'file': 'none.h'}}}", "ops.a.file: sub/none.h: cannot read"},
        {SUM "'ops': {'a': {'file': 'code.h', 'like': 'topk'}}}", "other than topk"},
        {SUM "'kernels': {'all': {'source': 'code.h'}}}", "already a strategy"},
        {SUM "'kernels': {'torch': {'source': 'code.h'}}}", "already a peer"},
        {SUM "'kernels': {'a': {'source': 'code.h', 'library': 'code.h'}}}", "must be either"},
        {SUM "'kernels': {'a': {'library': 'libm.so.6'}}}", "sub/libm.so.6: cannot read"},
        {MINE "'strategy': 'mien'}", "did you mean \"mine\"?"},
        {MINE "'constants': {'tile': 1}}", "INVALID_SPEC_ID"},
        {MINE "'strategy': ['mine', 'auto'], 'constants': {'block': 96}}", "INVALID_VALUE"},
        {MINE "'strategy': 'mine', 'constants': {'a\\n#if': 1}}", "C identifier"},
        {MINE "'strategy': 'mine', 'constants': {'tile': 1, 'TILE': 1}}", "only in case"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_not_equal(parse(cases[i][0], NULL), WARP_OK);
        assert_contains(warp_error_message(), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_op_is_fused_and_has_answers),
        scratch_test(our_strategies_take_only_the_constants_that_they_know),
        scratch_test(a_case_written_back_brings_its_code), scratch_test(bad_definitions_are_named)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    case_list_free(loaded);
    return failed;
}
