/* Configs that load: defaults, sweeps, spellings, storage, keys and the way back to JSON. */
#include "config/case.h"
#include "config/tests/quotes.h"
#include "data/data_spec.h"
#include "primitives/primitives.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static case_list *loaded;
static char folder[] = "/tmp/reduce config é XXXXXX";
static char *config_path, *npy_path;

/* The cases last until the next call. */
static const bench_case *load_with(const char *quoted, case_overrides overrides, size_t count) {
    char *text = with_double_quotes(quoted);
    case_list_free(loaded);
    warp_status status = config_parse(config_path, text, overrides, &loaded);
    free(text);
    if (status != WARP_OK)
        fail_msg("%s", warp_error_message());
    assert_int_equal(loaded->count, count);
    return loaded->cases;
}

static const bench_case *load(const char *quoted, size_t count) {
    return load_with(quoted, (case_overrides){0}, count);
}

static void assert_keys(const char *quoted, const char *const *keys, size_t count) {
    const bench_case *cases = load(quoted, count);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(cases[i].key, keys[i]);
}
#define ASSERT_KEYS(quoted, ...) \
    assert_keys(quoted, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static void the_smallest_config_takes_the_defaults(void **state) {
    (void)state;
    const bench_case *bench = load("{'op': 'sum', 'shape': [4, 5]}", 1);
    assert_string_equal(bench->key, "sum f32 [4,5] uniform cold");
    assert_string_equal(bench->name, "");
    assert_string_equal(bench->backend, "auto");
    assert_string_equal(bench->strategy, "auto");
    assert_int_equal(bench->problem.strides[0], 5);
    assert_int_equal(bench->info.reduced_count, 20);
    assert_int_equal(bench->storage_count, 20);
    assert_null(bench->expect);
}

static void sweeps_multiply_and_cases_take_defaults(void **state) {
    (void)state;
    ASSERT_KEYS("{'op': 'sum', 'dtype': ['f16', 'i8'], 'note': 1, 'cases': ["
                "{'shape': [[], [2, 3]]}, {'op': 'max', 'dtype': 'u8', 'shape': [2, 3],"
                " 'axes': [[], [-1], [1, 0]]}]}",
                "sum f16 [] uniform cold", "sum f16 [2,3] uniform cold", "sum i8 [] uniform cold",
                "sum i8 [2,3] uniform cold", "max u8 [2,3] axes=[] uniform cold",
                "max u8 [2,3] axes=[1] uniform cold", "max u8 [2,3] uniform cold");
}

static void keys_that_an_op_ignores_repeat_no_case(void **state) {
    (void)state;
    ASSERT_KEYS("{'op': ['sum', 'std'], 'shape': [9], 'ddof': [1, 2], 'k': [1, 2],"
                " 'reproducible': false}",
                "sum f32 [9] uniform cold", "std f32 [9] ddof=1 uniform cold",
                "std f32 [9] ddof=2 uniform cold");
}

static void strategies_and_constants_change_fastest(void **state) {
    (void)state;
    const bench_case *cases =
        load("{'constants': {'block': [128, 256], 'note': '', 'line': [1, 4]}, 'seed': [1, 2],"
             " 'strategy': ['all', 'cub'], 'op': 'sum', 'shape': [9], 'expect': [1]}",
             16);
    for (size_t i = 0; i < 16; i++) {
        assert_int_equal(cases[i].seed, 1 + i / 8);
        assert_string_equal(cases[i].strategy, i & 4 ? "cub" : "all");
        assert_int_equal(cases[i].constant_count, 2);
        assert_int_equal(cases[i].constants[0].value, i & 2 ? 256 : 128);
        assert_int_equal(cases[i].constants[1].value, i & 1 ? 4 : 1);
        assert_ptr_equal(cases[i].expect, cases[i / 8 * 8].expect);
    }
}

static void a_case_replaces_constants_and_data_whole(void **state) {
    (void)state;
    const bench_case *bench =
        load("{'op': 'sum', 'shape': [9], 'constants': {'block': 64, 'line': 2},"
             " 'data': {'values': [1], 'set': {'2': 3}},"
             " 'cases': [{'constants': {'line': 4}, 'data': {'values': [5]}}]}",
             1);
    assert_int_equal(bench->constant_count, 1);
    assert_int_equal(bench->data->patch_count, 0);
}

static void an_override_collapses_its_sweep(void **state) {
    (void)state;
    const bench_case *bench =
        load_with("{'op': 'sum', 'shape': [9], 'backend': ['cpu', 'hip'], 'strategy': ['all', "
                  "'cub']}",
                  (case_overrides){.backend = "EMU32", .strategy = "auto"}, 1);
    assert_string_equal(bench->backend, "emu32");
    assert_string_equal(bench->strategy, "auto");
}

static void ordinary_spellings_work(void **state) {
    (void)state;
    ASSERT_KEYS("\xef\xbb\xbf{'op': 'MEAN + Var',\r\n'dtype': 'Float16', 'shape': [12.0, 1e6],\r"
                "'axes': -1, 'acc_dtype': 'double', 'data': 'Normal', 'cache': 'HOT'}",
                "mean+var f16 [12,1000000] axes=[1] acc=f64 normal hot");
}

static void a_star_is_every_primitive(void **state) {
    (void)state;
    size_t count = 0;
    while (primitive_name_at(count))
        count++;
    const bench_case *cases =
        load("{'op': 'sum', 'shape': [[1], [2]], 'cases': [{'primitive': '*', 'line': [1, 4]}]}",
             2 * count);
    assert_string_equal(cases[2 * count - 1].primitive, primitive_name_at(count - 1));
    assert_string_equal(cases[1].key, "primitive shuffle f32 line=4");
}

static void long_integers_are_exact_quoted_or_not(void **state) {
    (void)state;
    const bench_case *bench =
        load("{'note': '1 \\' 2', 'op': 'max', 'dtype': 'i64', 'shape': [4],"
             " 'seed': 18446744073709551615, 'data': {'values': [9007199254740993,"
             " '9007199254740995', -9223372036854775807, 9007199254740997.0]}}",
             1);
    assert_int_equal(bench->seed, UINT64_MAX);
    const int64_t exact[] = {9007199254740993, 9007199254740995, -INT64_MAX, 9007199254740997};
    for (size_t i = 0; i < COUNT_OF(exact); i++)
        assert_int_equal((int64_t)bench->data->values.items[i], exact[i]);
}

static void answers_follow_the_order_of_the_ops(void **state) {
    (void)state;
    const bench_case *cases = load("{'op': ['max+min', 'min', 'sum'], 'shape': [2, 2], 'axes': [],"
                                   " 'expect': {'min': [[1, 2], [3, '-0']], 'max': 'nan'}}",
                                   3);
    assert_true(isnan(cases[0].expect->answers[0].items[0]));
    assert_int_equal(cases[0].expect->answers[1].count, 4);
    assert_true(signbit(cases[1].expect->answers[0].items[3]));
    assert_null(cases[2].expect);
}

static void storage_and_traffic_follow_the_layout(void **state) {
    (void)state;
    static const struct {
        const char *layout;
        int64_t storage, distinct;
    } layouts[] = {
        {"'shape': [2, 65], 'strides': [-65, 1], 'offset': 65", 130, 130},
        {"'shape': [2, 3], 'strides': [1, 4]", 10, 6},
        {"'shape': [2, 3], 'strides': [4, 1], 'data': {'values': 1, 'set': {'7': 0}}", 8, 6},
        {"'shape': [7], 'offset': 3", 10, 7},
        {"'shape': [5, 3], 'strides': [0, 1]", 3, 3},
        {"'shape': [8, 3], 'strides': [2, 2]", 19, 10},
        {"'shape': [4, 4, 3, 3], 'strides': [10, 1, 10, 1]", 56, 36},
        {"'shape': [0, 3]", 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        char *text = text_format("{'op': 'sum+any', 'dtype': 'i16', %s}", layouts[i].layout);
        const bench_case *bench = load(text, 1);
        free(text);
        assert_int_equal(bench->storage_count, layouts[i].storage);
        assert_int_equal(case_traffic_bytes(bench), 2 * layouts[i].distinct + 8 + 1);
    }
}

static void a_file_gives_shape_and_type_or_is_the_storage(void **state) {
    (void)state;
    ASSERT_KEYS("{'op': 'sum', 'data': {'file': 'x.npy'}, 'cases': [{}, {'dtype': 'f64'},"
                " {'shape': [5], 'offset': 1}, {'strides': [1, 2]}]}",
                "sum i16 [2,3] file=x.npy cold", "sum f64 [2,3] file=x.npy cold",
                "sum i16 [5] offset=1 file=x.npy cold",
                "sum i16 [2,3] strides=[1,2] file=x.npy cold");
    assert_int_equal(loaded->input_path_count, 2);
    assert_string_equal(loaded->input_paths[1], npy_path);
    const bench_case *raw = load("{'op': 'sum', 'data': {'file': 'x.npy'}, 'dtype': 'bf16'}", 1);
    assert_int_equal(raw->data->file.dtype, WARP_BF16);
}

static void different_values_have_different_keys(void **state) {
    (void)state;
    const bench_case *cases =
        load("{'op': 'sum', 'shape': [9], 'data': [{'values': [0]}, {'values': ['-0']},"
             " {'values': [0, 1, 2]}, {'values': [0], 'set': {'1': 2}}]}",
             4);
    for (size_t i = 0; i < 4; i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(cases[i].key, cases[j].key);
}

static void a_case_written_back_is_the_same_case(void **state) {
    (void)state;
    const bench_case *bench = load(
        "{'op': 'min+var', 'dtype': 'f64', 'acc_dtype': 'f32', 'out_dtype': 'f16', 'ddof': 1,"
        " 'shape': [2, 3], 'axes': [0], 'strides': [-3, 1], 'offset': 4, 'cache': 'hot',"
        " 'seed': '9007199254740993', 'constants': {'block': 64}, 'expect': {'var': ['nan']},"
        " 'data': {'values': [0.1, '-0', 1e300, '18446744073709551615'], 'set': {'2': 'inf'}}}",
        1);
    char *key = text_copy(bench->key);
    cJSON *config = case_to_config(bench, "emu64", "all");
    char *text = json_print(config);
    bench = load(text, 1);
    assert_string_equal(bench->key, key);
    assert_string_equal(bench->backend, "emu64");
    assert_string_equal(bench->strategy, "all");
    assert_int_equal(bench->constants[0].value, 64);
    assert_int_equal(bench->expect->answers[1].count, 1);
    cJSON_Delete(config);
    free(text);
    free(key);
}

static void k_and_reproducible_sweep_where_they_matter(void **state) {
    (void)state;
    ASSERT_KEYS(
        "{'shape': [2, 9], 'axes': 1, 'k': [1, 3], 'cases': [{'op': ['max', 'argtopk']},"
        " {'op': 'sum', 'reproducible': [false, true]},"
        " {'primitive': 'any', 'reproducible': [false, true]}]}",
        "max f32 [2,9] axes=[1] uniform cold", "argtopk f32 [2,9] axes=[1] k=1 uniform cold",
        "argtopk f32 [2,9] axes=[1] k=3 uniform cold", "sum f32 [2,9] axes=[1] uniform cold",
        "sum f32 [2,9] axes=[1] reproducible uniform cold", "primitive any f32 line=1");
    assert_int_equal(case_traffic_bytes(&loaded->cases[2]), 18 * 4 + 2 * 3 * 8);
}

static void rows_are_listed_or_drawn(void **state) {
    (void)state;
    const bench_case *cases = load(
        "{'op': 'sum', 'shape': [20], 'cases': [{'segments': [2, 2, 7]}, {'segments': [5]},"
        " {'segments': {'rows': 4, 'lengths': 'Skewed', 'empty': 0.25}},"
        " {'segments': {'rows': 4}, 'op': 'topk', 'k': 5},"
        " {'segments': [0, 1, 2, 3, 4, 5, 6, 7, 8]}, {'segments': [0, 1, 2, 3, 4, 5, 6, 7, 9]}]}",
        6);
    assert_string_equal(cases[0].key, "sum f32 [20] segments=[2,2,7] uniform cold");
    assert_int_equal(case_traffic_bytes(&cases[0]), 5 * 4 + 2 * 4 + 3 * 8);
    assert_int_equal(cases[1].info.output_count, 0);
    assert_string_equal(cases[2].key, "sum f32 [20] segments=4:skewed,empty=0.25 uniform cold");
    assert_string_equal(cases[3].key, "topk f32 [20] segments=4:uniform k=5 uniform cold");
    assert_int_equal(cases[3].segments->fewest_elements, 5);
    assert_non_null(strstr(cases[4].key, " segments=8:"));
    assert_string_not_equal(cases[4].key, cases[5].key);
}

static void the_limit_itself_is_allowed(void **state) {
    (void)state;
    load("{'op': 'sum', 'shape': [[0], [1], [2], [3], [4], [5], [6], [7], [8], [9]],"
         " 'seed': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], 'offset': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],"
         " 'name': ['', '', '', '', '', '', '', '', '', ''], 'cache': ['hot', 'cold'],"
         " 'backend': ['cpu', 'cuda', 'hip', 'emu32', 'emu64']}",
         CONFIG_MAX_CASES);
}

static int make_folder(void **state) {
    (void)state;
    assert_non_null(mkdtemp(folder));
    config_path = text_format("%s/config.json", folder);
    npy_path = text_format("%s/x.npy", folder);
    FILE *file = or_exit(fopen(npy_path, "wb"));
    npy_write_header(file, WARP_I16, 2, (int64_t[]){2, 3});
    fwrite((int16_t[]){1, 2, 3, 4, 5, 6}, sizeof(int16_t), 6, file);
    return fclose(file);
}

static int remove_folder(void **state) {
    (void)state;
    case_list_free(loaded);
    unlink(npy_path);
    free(npy_path);
    free(config_path);
    return rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_config_takes_the_defaults),
        cmocka_unit_test(sweeps_multiply_and_cases_take_defaults),
        cmocka_unit_test(keys_that_an_op_ignores_repeat_no_case),
        cmocka_unit_test(strategies_and_constants_change_fastest),
        cmocka_unit_test(a_case_replaces_constants_and_data_whole),
        cmocka_unit_test(an_override_collapses_its_sweep),
        cmocka_unit_test(ordinary_spellings_work),
        cmocka_unit_test(a_star_is_every_primitive),
        cmocka_unit_test(long_integers_are_exact_quoted_or_not),
        cmocka_unit_test(answers_follow_the_order_of_the_ops),
        cmocka_unit_test(storage_and_traffic_follow_the_layout),
        cmocka_unit_test(a_file_gives_shape_and_type_or_is_the_storage),
        cmocka_unit_test(different_values_have_different_keys),
        cmocka_unit_test(a_case_written_back_is_the_same_case),
        cmocka_unit_test(k_and_reproducible_sweep_where_they_matter),
        cmocka_unit_test(rows_are_listed_or_drawn),
        cmocka_unit_test(the_limit_itself_is_allowed),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
