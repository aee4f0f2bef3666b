#include "results/tests/commands.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>

#define EVERY_FORMAT " --out r.json --out r.csv --out r.md --out r.xml --out r.html"

static const char MIXED_ROWS[] =
    "{'name': 'n', 'key': 'sum [8]', 't': 1500, 'gb_per_s': 0.30000000000000004,"
    " 'constants': {'line': 4}, 'error': 0, 'bound': 1},"
    "{'key': 'skipped', 'status': 'skip', 'reason': 'no GPU'},"
    "{'key': 'crashed', 'status': 'error', 'reason': 'signal 11'},"
    "{'key': 'theirs', 'strategy': 'cub', 'status': 'fail', 'reason': 'off by one'},"
    "{'key': 'broken', 'status': 'fail', 'reason': 'index 3', 'reproduce': {'op': 'sum'}}";

static void assert_in_order(const char *text, const char *first, const char *second) {
    assert_contains(text, first);
    assert_contains(text, second);
    assert_true(strstr(text, first) < strstr(text, second));
}

static void each_format_holds_the_rows(void **state) {
    (void)state;
    write_results("a.json", MIXED_ROWS);
    assert_int_equal(run_command("report a.json" EVERY_FORMAT), EXIT_RIGHT);
    char *original = text_copy(scratch_read("a.json"));
    assert_string_equal(scratch_read("r.json"), original);
    free(original);

    assert_contains(scratch_read("r.csv"), "\r\n\"n\",\"sum [8]\",\"cpu\",\"chip\",\"auto\","
                                           "\"{\"\"line\"\":4}\",\"pass\",,1500,1485,1515,,"
                                           "0.30000000000000004,");
    assert_int_equal(count_occurrences(scratch_read("r.csv"), "\r\n"), 6);

    assert_contains(scratch_read("r.md"), "2 fail, 1 error, 1 pass, 1 skip");
    assert_in_order(scratch_read("r.md"), "| **fail** |", "| pass | n | sum \\[8\\] |");

    const char *junit = scratch_read("r.xml");
    assert_contains(junit, "tests=\"5\" failures=\"1\" errors=\"1\" skipped=\"2\"");
    assert_contains(junit, "name=\"n/sum [8]/cpu/auto line=4\" time=\"0.000001500\"/>");
    assert_contains(junit, "<failure message=\"index 3\"/>");

    assert_in_order(scratch_read("r.html"), "{&quot;op&quot;:&quot;sum&quot;}", "<svg");
}

static void google_benchmark_names_are_stable_and_failures_have_no_time(void **state) {
    (void)state;
    write_results("a.json", "{'t': 20}, {'t': 30}, {'key': 'j', 'status': 'fail', 't': 1}");
    assert_int_equal(run_command("report a.json --out r.gbench.json"), EXIT_RIGHT);
    cJSON *document;
    assert_int_equal(json_read_file("r.gbench.json", 10000, &document), WARP_OK);
    const cJSON *first = json_member(document, "benchmarks")->child, *failed = first->next->next;
    assert_string_equal(json_member_text(first, "name"), "k/cpu/auto");
    assert_true(json_member_number(first, "real_time") == 20);
    assert_string_equal(json_member_text(first->next, "name"), "k/cpu/auto/2");
    assert_true(cJSON_IsTrue(json_member(failed, "error_occurred")));
    assert_null(json_member(failed, "real_time"));
    cJSON_Delete(document);
}

static void a_comparison_is_written_in_each_format(void **state) {
    (void)state;
    write_results("a.json", "{'key': 'j', 't': 100}, {'t': 100}");
    write_results("b.json", "{'key': 'j', 't': 100}, {'t': 200}");
    assert_int_equal(run_command("compare a.json b.json" EVERY_FORMAT), EXIT_SLOWER);
    assert_contains(scratch_read("r.json"), "\"verdict\":\"slower\",\"exit_code\":4");
    assert_contains(scratch_read("r.csv"), "\"k\",,\"slower\",4,\"agree\",0.5,");
    assert_in_order(scratch_read("r.md"), "| **slower** | k |", "| same | j |");
    assert_contains(scratch_read("r.xml"), "<failure message=\"slower: 100% more time");
    assert_in_order(scratch_read("r.html"), "Failures", "0.500x");
}

static void hostile_text_stays_text(void **state) {
    (void)state;
    static const char TEXT[] = "'=1+1 <script>&\\'|[x](y) @all %s%n\\u001b[2J\\n\\u202e'";
    char *rows = text_format("{'name': %1$s, 'key': %1$s, 'backend': %1$s, 'device': %1$s, 't': 5,"
                             " 'strategy': %1$s, 'constants': {%1$s: %1$s}, 'gb_per_s': 1,"
                             " 'ceiling_fraction': 0.5, 'error': 0}, {'key': %1$s, 't': 6},"
                             "{'status': 'fail', 'reason': %1$s, 'reproduce': {'name': %1$s}}",
                             TEXT);
    write_results("<b>.json", rows);
    free(rows);
    static const char *const lines[] = {"report <b>.json <b>.json" EVERY_FORMAT,
                                        "compare <b>.json <b>.json" EVERY_FORMAT};
    static const char *const files[] = {"r.html", "r.xml", "r.md", "r.csv", "stdout"};
    for (size_t line = 0; line < COUNT_OF(lines); line++) {
        assert_int_equal(run_command(lines[line]), line ? EXIT_WRONG : EXIT_RIGHT);
        for (size_t i = 0; i < COUNT_OF(files); i++) {
            const char *text = scratch_read(files[i]);
            assert_lacks(text, "\033");
            assert_lacks(text, "\x80\xae");
            if (i < 3) {
                assert_lacks(text, "<script");
                assert_lacks(text, "<b>.json");
                assert_contains(text, "&lt;script&gt;&amp;");
            }
        }
        assert_contains(scratch_read("r.md"), "\\|\\[x\\](y) @&#8203;all %s%n");
        assert_contains(scratch_read("r.csv"), "\"'=1+1 <script>&\"\"|");
        assert_lacks(scratch_read("r.csv"), ",\"=");
    }
}

static void the_report_joins_sweeps_and_draws_each_ceiling(void **state) {
    (void)state;
    write_results("a.json", "{'key': 'sum [16]', 't': 8, 'gb_per_s': 8, 'ceiling_fraction': 0.2},"
                            "{'key': 'sum [64]', 't': 16, 'gb_per_s': 16, 'error': 1, 'bound': 8},"
                            "{'key': 'sum [256]', 't': 32, 'gb_per_s': 32}");
    write_results("b.json", "{'key': 'sum [256]', 'backend': 'hip', 't': 4, 'gb_per_s': 256,"
                            " 'ceiling_fraction': 0.5}");
    assert_int_equal(run_command("report a.json b.json --out r.html --out r.json"), EXIT_RIGHT);
    const char *page = scratch_read("r.html");
    assert_contains(page, "<figcaption>sum [N]</figcaption>");
    assert_int_equal(count_occurrences(page, "<polyline"), 2);
    assert_contains(page, "cpu ceiling, 40.0 GB/s");
    assert_contains(page, "hip ceiling, 512 GB/s");
    assert_contains(page, "Error against speed");
    assert_in_order(strstr(page, "Side by side"), "width:100.0%", "width:12.5%");
    assert_lacks(page, "nan");
    assert_lacks(page, "http:");
    assert_int_equal(run_command("compare r.json r.json"), EXIT_RIGHT);
    assert_printed("OK: 4 same");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_format_holds_the_rows),
        scratch_test(google_benchmark_names_are_stable_and_failures_have_no_time),
        scratch_test(a_comparison_is_written_in_each_format), scratch_test(hostile_text_stays_text),
        scratch_test(the_report_joins_sweeps_and_draws_each_ceiling)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
