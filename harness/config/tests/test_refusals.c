/* Configs that are refused, and what the message must say. */
#include "config/case.h"
#include "config/tests/quotes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SUM "{'op': 'sum', 'shape': [2, 3], "
#define ROWS(op, segments) "{'op': '" op "', 'shape': [9], 'k': 3, 'segments': " segments "}"
#define TEN "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"

/* Single quotes stand for double ones, in both. */
static const struct {
    const char *config, *message;
} refusals[] = {
    {"", "c.json: is empty"},
    {"{'op': 'sum', 'shape': [1,000,000]}", "c.json:1:27: a JSON number has no leading zero"},
    {SUM "\n}", "c.json:1:30: JSON allows no trailing comma"},
    {SUM "'op': 'max'}", "duplicate key 'op'"},
    {"[]", "c.json: must be an object"},
    {"{}", "needs 'op' or 'primitive'"},
    {"{'op': 'sum'}", "needs 'shape'"},
    {SUM "'cases': []}", "cases: must be a list of at least one"},
    {SUM "'cases': [{}, 3]}", "cases[1]: must be an object"},
    {SUM "'cases': [{'cases': []}]}", "cases[0]: unknown key 'cases'"},
    {SUM "'cases': [{}, {'axis': [0]}]}", "cases[1]: unknown key 'axis'; did you mean 'axes'?"},
    {"{'op': ['sum', 'min+argmx']}", "op[1]: unknown op 'argmx'; did you mean 'argmax'?"},
    {"{'op': 'sum+'}", "unknown op ''"},
    {"{'op': 'sum+SUM'}", "sum is given twice"},
    {"{'op': 7}", "op: must be a string"},
    {"{'op': []}", "op: an empty sweep"},
    {SUM "'dtype': 'flaot32'}", "did you mean 'float32'?"},
    {SUM "'dtype': 'float'}", "did you mean 'f32' or 'f64'?"},
    {SUM "'strategy': 'torch'}", "scripts/peers.py"},
    {"{'format': 1, 'results': []}", "this is a result file"},
    {SUM "'backend': 'opencl'}", "it must be one of auto, cuda, hip, cpu, emu32, emu64"},
    {SUM "'backend': 'gpu'}", "did you mean 'cuda', 'hip' or 'auto'?"},
    {SUM "'strategy': 'warp_xr'}", "did you mean 'warp_xor'?"},
    {"{'shape': [2, 1.5]}", "shape[1]: 1.5 is not a whole number"},
    {"{'shape': [[1], [-4]]}", "shape[1][0]: -4 is negative"},
    {"{'shape': [1, [2]]}", "shape[1]: must be a whole number"},
    {"{'shape': [true]}", "shape[0]: must be a whole number"},
    {"{'shape': [1e30]}", "out of range"},
    {"{'shape': [1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]}", "limit of 16 axes"},
    {"{'op': 'sum', 'shape': [1e10, 1e10]}", "shape: the shape overflows"},
    {"{'op': 'max', 'shape': [0]}", "max of no elements"},
    {SUM "'axes': [1, -1]}", "axes: axis 1 is repeated"},
    {SUM "'axes': [-3]}", "axis -3 is out of range"},
    {SUM "'strides': [1]}", "has 1 strides for a shape of rank 2"},
    {SUM "'strides': [[3, 1], [1, 2]]}", "strides[0]: must be a whole number"},
    {SUM "'strides': [-3, 1], 'offset': 2}", "'offset' must be at least 3"},
    {SUM "'strides': [1, 4e18]}", "strides: the strides overflow"},
    {SUM "'offset': -1}", "offset: -1 is negative"},
    {SUM "'seed': 18446744073709551616}", "out of range"},
    {SUM "'constants': {'blok': 64}}", "(INVALID_SPEC_ID); did you mean 'block'?"},
    {SUM "'constants': {'line': [4, 3]}}", "constants.line[1]: "},
    {SUM "'constants': {'line': 3}}", "INVALID_VALUE"},
    {SUM "'constants': {'line': 'wide'}}", "INVALID_VALUE"},
    {SUM "'constants': {'line': []}}", "an empty sweep"},
    {SUM "'data': 'x.npy'}", "{'file': 'x.npy'}"},
    {SUM "'data': {'file': 'no such.npy'}}", "no such.npy"},
    {SUM "'data': {'value': [1]}}", "did you mean 'values'?"},
    {SUM "'data': {'file': 'x', 'set': {}}}", "cannot be combined"},
    {SUM "'data': {'values': []}}", "values"},
    {SUM "'data': {'values': [1e999]}}", "data.values[0]: the number overflows"},
    {SUM "'data': {'values': [null]}}", "data.values[0]: must be a number"},
    {SUM "'data': {'values': [1], 'set': {'-1': 0}}}", "must be an index"},
    {SUM "'data': {'values': [1], 'set': {'1': 0, '01': 0}}}", "index 1 is set twice"},
    {SUM "'data': {'values': [1], 'set': {'6': 0}}}", "storage"},
    {SUM "'expect': []}", "would check nothing"},
    {SUM "'expect': {'max': [1]}}", "expect.max: the case does not compute max"},
    {"{'op': 'min+max', 'shape': [1], 'expect': [1]}", "an object keyed by op"},
    {SUM "'primitive': '*'}", "has both"},
    {SUM "'line': 4}", "line: applies only to a primitive"},
    {"{'primitive': '*', 'shape': [1]}", "shape: does not apply to a primitive"},
    {"{'primitive': '*', 'line': 3}", "1, 2, 4, 8 or 16"},
    {"{'op': 'topk', 'shape': [9]}", "needs 'k'"},
    {"{'op': 'argtopk', 'shape': [99], 'k': [64, 65]}", "k[1]: 65 is out of range"},
    {SUM "'reproducible': 1}", "reproducible: must be true or false"},
    {SUM "'segments': [0, 6]}", "segments: ragged rows need a 1-D input"},
    {ROWS("sum", "[]"), "must be a list of offsets"},
    {ROWS("sum", "[-1, 2]"), "segments[0]: -1 is negative"},
    {ROWS("sum", "[0, 5, 4]"), "segments[2]: offsets may not decrease, but row 1 runs from 5 to 4"},
    {ROWS("sum", "[0, 5, 10, 11]"), "row 1 ends at 10, past the input"},
    {ROWS("sum+argmax", "[0, 5, 5, 9]"), "row 1 has 0 elements, but sum+argmax needs at least 1"},
    {ROWS("topk", "[0, 5, 7]"), "row 1 has 2 elements, but topk needs at least 3"},
    {ROWS("topk", "{'rows': 4}"), "9 elements cannot give each of 4 rows the 3 that topk needs"},
    {ROWS("min", "{'rows': 4, 'empty': 0.5}"), "min has no answer for the 'empty' rows"},
    {ROWS("sum", "{'rows': 4, 'empty': 1}"), "segments.empty: must be a share"},
    {ROWS("sum", "{'rows': 4, 'lengths': 'skew'}"), "did you mean 'skewed'?"},
    {ROWS("sum", "{'row': 4}"), "did you mean 'rows'?"},
    {SUM "'ops': {'mine': {'file': 'absent.h'}}}", "add --allow-code"},
    {SUM "'kernels': {'mine': {'library': 'absent.so'}}}", "add --allow-code"},
    {SUM "'cases': [{'kernels': {}}]}", "cases[0]: unknown key 'kernels'"},
    {SUM "'strategy': './libmine.so'}", "unknown strategy"},
    {SUM "'seed': " TEN ", 'offset': " TEN ", 'ddof': " TEN ", 'k': " TEN ", 'cases': [{},"
         "{'shape': [[0], [1], [2], [3], [4], [5], [6], [7], [8], [9]]}]}",
     "cases[1]: the config expands to more than the limit of 100000 cases"},
};

static void each_message_names_the_file_the_place_and_the_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        char *config = with_double_quotes(refusals[i].config);
        char *wanted = with_double_quotes(refusals[i].message);
        case_list *list;
        if (config_parse("c.json", config, (case_overrides){0}, &list) == WARP_OK)
            fail_msg("%s was accepted", config);
        assert_null(list);
        const char *message = warp_error_message();
        if (strncmp(message, "c.json:", strlen("c.json:")) != 0 || !strstr(message, wanted))
            fail_msg("%s\ngave:   %s\nwanted: %s", config, message, wanted);
        free(config);
        free(wanted);
    }
}

static void a_bad_override_names_its_option(void **state) {
    (void)state;
    case_list *list;
    assert_int_equal(config_parse("c.json", "{}", (case_overrides){.backend = "cudda"}, &list),
                     WARP_INVALID_ARGUMENT);
    assert_string_equal(warp_error_message(),
                        "--backend: unknown backend \"cudda\"; did you mean \"cuda\"?");
}

static void an_endless_file_is_refused_at_the_limit(void **state) {
    (void)state;
    case_list *list;
    assert_int_not_equal(config_load("/dev/zero", (case_overrides){0}, &list), WARP_OK);
    assert_non_null(strstr(warp_error_message(), "16 MiB"));
}

/* `count` copies of `item`, in place of the "%s". */
static warp_status parse_repeated(const char *quoted, const char *item, size_t count) {
    char *items = allocate(count, strlen(item) + 1), *end = items;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), item);
    char *format = with_double_quotes(quoted), *text = text_format(format, items);
    case_list *list;
    warp_status status = config_parse("c.json", text, (case_overrides){0}, &list);
    case_list_free(list);
    free(text);
    free(format);
    free(items);
    return status;
}

static void long_lists_are_refused_unless_they_are_data(void **state) {
    (void)state;
    assert_int_not_equal(parse_repeated(SUM "'seed': [%s]}", "0", CONFIG_MAX_CASES + 1), WARP_OK);
    assert_non_null(strstr(warp_error_message(), "c.json:1:40: the config expands to more"));
    assert_int_not_equal(parse_repeated(SUM "'seed': " TEN ", 'cases': [%s]}", "{}", 20000),
                         WARP_OK);
    assert_non_null(strstr(warp_error_message(), "c.json: cases[10000]: the config expands"));
    assert_int_equal(parse_repeated(ROWS("sum", "[%s]"), "0", CONFIG_MAX_CASES + 1), WARP_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_message_names_the_file_the_place_and_the_cause),
        cmocka_unit_test(a_bad_override_names_its_option),
        cmocka_unit_test(long_lists_are_refused_unless_they_are_data),
        cmocka_unit_test(an_endless_file_is_refused_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
