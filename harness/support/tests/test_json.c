#include "support/json.h"
#include "support/memory.h"
#include "support/tests/scratch.h"

#include <math.h>
#include <stdlib.h>

static void refusals_give_the_place_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {" \n", "f: is empty"},
        {"{\n  // why\n}", "f:2:3: JSON has no comments"},
        {"[1,\r\n 2,\r\n]", "f:2:3: JSON allows no trailing comma"},
        {"{\"é\": 1,}", "f:1:8: JSON allows no trailing comma"},
        {"[1, -Infinity]", "f:1:6: JSON has no NaN or Infinity"},
        {"[nan]", "f:1:2: JSON has no NaN or Infinity"},
        {"[True]", "f:1:2: JSON spells these true"},
        {"{a: 1}", "f:1:2: not valid JSON; keys and names take double quotes"},
        {"[2**20]", "f:1:2: a JSON number is plain decimal"},
        {"[“a”]", "curly quote"},
        {"[\"C:\\users\"]", "f:1:5: unknown escape"},
        {"{} x", "f:1:4: trailing text"},
        {"{'a': 1}", "f:1:2: JSON strings take double quotes"},
        {"{\"a\": 1 \"b\": 2}", "f:1:9: not valid JSON"},
        {"{\"a\": [1", "f:1:9: the text ends"},
        {"{\"a\": \"b\n}", "f:1:9: a string is not closed"},
        {"[\"a\\", "a string is not closed"},
        {"[\"C:\\data\"]", "f:1:5: unknown escape"},
        {"[\"a\\u0000b\"]", "NUL"},
        {"[\"caf\xe9\"]", "f:1:6: this is not UTF-8"},
        {"{\"x\": {\"a\": \":\", \"b\": {\"a\": 1},\n \"a\": 2}}", "f:2:2: duplicate key \"a\""},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "f:1:33: nested deeper"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *root;
        assert_int_equal(json_parse(cases[i][0], strlen(cases[i][0]), "f", &root),
                         WARP_INVALID_ARGUMENT);
        assert_null(root);
        assert_contains(warp_error_message(), cases[i][1]);
    }
    assert_int_not_equal(json_parse("1\0\0\0", 4, "f", &(cJSON *){0}), WARP_OK);
    assert_contains(warp_error_message(), "UTF-16");
}

static void ordinary_files_are_read(void **state) {
    (void)state;
    scratch_write("f", "\xef\xbb\xbf{'url': 'a//b,]#', 'URL': 1e6, 'q': '\\\\u0000\\''}\r\n");
    cJSON *root;
    assert_int_equal(json_read_file("f", 100, &root), WARP_OK);
    assert_string_equal(json_member_text(root, "url"), "a//b,]#");
    assert_string_equal(json_member_text(root, "q"), "\\u0000\"");
    assert_true(json_member_number(root, "URL") == 1e6);
    assert_true(isnan(json_member_number(root, "url")));
    cJSON_Delete(root);

    assert_int_not_equal(json_read_file("f", 10, &root), WARP_OK);
    assert_contains(warp_error_message(), "f: larger than the limit");
    assert_int_not_equal(json_read_file("/dev/zero", 100000, &root), WARP_OK);
    assert_contains(warp_error_message(), "larger than the limit");
    assert_int_not_equal(json_read_file(".", 100000, &root), WARP_OK);
    assert_contains(warp_error_message(), ".: cannot read");
}

/* The sum of the items of the list "rows", or NaN. */
static double sum_streamed(const char *text) {
    cJSON *root, *item;
    json_stream rows;
    warp_status status =
        json_open(text, strlen(text), "f", &(json_rules){.streamed_key = "rows"}, &root, &rows);
    assert_int_equal(cJSON_GetArraySize(json_member(root, "rows")), 0);
    double sum = 0;
    while (status == WARP_OK && (status = json_next(&rows, &item)) == WARP_OK && item) {
        sum += json_number(item, 0);
        cJSON_Delete(item);
    }
    cJSON_Delete(root);
    return status == WARP_OK ? sum : NAN;
}

static void a_streamed_list_has_the_same_items_and_faults(void **state) {
    (void)state;
    assert_true(sum_streamed("{\"a\": {\"rows\": [8]}, \"rows\" : [ 1 , [\"]\"],2], \"b\": [4]}") ==
                3);
    assert_true(sum_streamed("{\"rows\": [ ]}") == 0);
    static const char *const faulty[] = {"{\"rows\": [1,\n2 3]}",
                                         "{\"rows\": [,1]}",
                                         "{\"rows\": [1,\n{\"a\": 1, \"a\": 2}]}",
                                         "{\"rows\": [1,\n2], \"rows\": []}",
                                         "{\"rows\": [1,\n2] \"a\": 1}",
                                         "{\"a\" 1, \"rows\": [1,\n2]}",
                                         "{\"rows\": [1,\n2]} x"};
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        assert_int_not_equal(json_parse(faulty[i], strlen(faulty[i]), "f", &(cJSON *){0}), WARP_OK);
        char *message = text_copy(warp_error_message());
        assert_true(isnan(sum_streamed(faulty[i])));
        assert_string_equal(warp_error_message(), message);
        free(message);
    }
}

static void every_double_reads_back_unchanged(void **state) {
    (void)state;
    double values[2000] = {-0.0, INFINITY, -INFINITY, 5e-324, 0x1p53, 0.1};
    unsigned short seed[3] = {1};
    for (size_t i = 6; i < COUNT_OF(values); i++)
        values[i] = ldexp(erand48(seed) / 3, (int)i - 1000);
    cJSON *list = cJSON_CreateDoubleArray(values, COUNT_OF(values)), *parsed;
    char *text = json_print(list);
    assert_contains(text, "[-0,\"inf\",\"-inf\",");
    assert_int_equal(json_parse(text, strlen(text), "f", &parsed), WARP_OK);
    const cJSON *item = parsed->child;
    for (size_t i = 0; i < COUNT_OF(values); i++, item = item->next)
        assert_memory_equal(&(double){json_number(item, 1)}, &values[i], sizeof(double));
    free(text);
    cJSON_Delete(list);
    cJSON_Delete(parsed);
}

static void printed_text_is_valid_utf8(void **state) {
    (void)state;
    cJSON *cut = cJSON_CreateString("é\xc3");
    char *text = json_print(cut);
    assert_string_equal(text, "\"é?\"");
    free(text);
    cJSON_Delete(cut);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refusals_give_the_place_and_the_cause),
        scratch_test(ordinary_files_are_read),
        cmocka_unit_test(a_streamed_list_has_the_same_items_and_faults),
        cmocka_unit_test(every_double_reads_back_unchanged),
        cmocka_unit_test(printed_text_is_valid_utf8)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
