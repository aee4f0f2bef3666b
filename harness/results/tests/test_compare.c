#include "results/tests/commands.h"
#include "support/memory.h"

#include <stdlib.h>

typedef struct example {
    const char *a, *b, *options;
    exit_code code;
    const char *printed;
} example;

static void check_examples(const example *examples, size_t count) {
    for (const example *at = examples; at < examples + count; at++) {
        write_results("a.json", at->a);
        write_results("b.json", at->b);
        char *line = text_format("compare a.json b.json%s", at->options);
        exit_code code = run_command(line);
        free(line);
        if (code != at->code)
            fail_msg("%s against %s gave %d:\n%s", at->a, at->b, code, scratch_read("stdout"));
        assert_printed(at->printed);
    }
}

static void speed_fails_only_beyond_noise_and_threshold(void **state) {
    (void)state;
    static const example examples[] = {
        {"{'t': 100}", "{'t': 104}", "", EXIT_RIGHT, "OK: 1 same"},
        {"{'t': 100}", "{'t': 110}", "", EXIT_SLOWER, "FAILED: 1 slower"},
        {"{'t': 100}", "{'t': 110}", " --threshold 12.5", EXIT_RIGHT, "1 same"},
        {"{'t': 100}", "{'t': 104}", " --threshold=1", EXIT_SLOWER, "1 slower"},
        {"{'t': 100}", "{'t': 50}", "", EXIT_RIGHT, "2.00x  1.97 to 2.03"},
        {"{'t': 100}", "{'time_ns': {'median': 120, 'low': 90, 'high': 150}}", "", EXIT_RIGHT,
         "same"},
        {"{'t': 100}", "{'time_ns': {'median': 120, 'samples': [90, 120, 150]}}", "", EXIT_RIGHT,
         "same"},
        {"{'t': 100}", "{'time_ns': {'median': 200, 'low': 99, 'high': 101}}", "", EXIT_SLOWER,
         "slower"},
        {"{'t': 100}", "{}", "", EXIT_RIGHT, "B was not timed"},
        {"{'t': 800}, {'key': 'j', 't': 200}", "{'key': 'j', 't': 100}, {'t': 100}", "", EXIT_RIGHT,
         "geometric mean of 2: 4.00x"}};
    check_examples(examples, COUNT_OF(examples));
}

static void counted_costs_must_not_grow(void **state) {
    (void)state;
    static const example examples[] = {
        {"{'resources': {'spill_bytes': 0}}", "{'resources': {'spill_bytes': 8}}", "", EXIT_SLOWER,
         "bytes spilled: 8, was 0"},
        {"{'resources': {'occupancy': 1}}", "{'resources': {'occupancy': 0.75}}", "", EXIT_SLOWER,
         "occupancy: 0.75, was 1"},
        {"{'counters': {'bytes_moved': 64}}", "{'counters': {'bytes_moved': 96}}", "", EXIT_SLOWER,
         "traffic: 96, was 64"},
        {"{'resources': {'registers': 20, 'spill_bytes': 8, 'occupancy': 0.5}}",
         "{'resources': {'registers': 30, 'spill_bytes': 0, 'occupancy': 1}}", "", EXIT_RIGHT,
         "same"}};
    check_examples(examples, COUNT_OF(examples));
}

static void answers_must_agree_and_cases_must_stay(void **state) {
    (void)state;
    static const example examples[] = {
        {"{}", "{'status': 'fail', 'reason': 'index 3'}", "", EXIT_WRONG, "B: index 3"},
        {"{'status': 'fail', 'reason': 'index 3'}", "{}", "", EXIT_WRONG, "A: index 3"},
        {"{}", "{}, {'key': 'j', 'status': 'fail'}", "", EXIT_WRONG, "1 wrong"},
        {"{}", "{'input_hash': '2b'}", "", EXIT_WRONG, "the inputs differ"},
        {"{'output_hash': '1'}", "{'output_hash': '2'}", "", EXIT_RIGHT, "agree"},
        {"{'key': 'k reproducible', 'output_hash': '1'}",
         "{'key': 'k reproducible', 'output_hash': '2'}", "", EXIT_WRONG, "outputs differ"},
        {"{'key': 'k reproducible.npy', 'output_hash': '1'}",
         "{'key': 'k reproducible.npy', 'output_hash': '2'}", "", EXIT_RIGHT, "agree"},
        {"{}, {'key': 'j'}", "{}", "", EXIT_WRONG, "1 missing"},
        {"{}", "", "", EXIT_WRONG, "nothing was compared"},
        {"{}", "{}, {'key': 'j'}", "", EXIT_RIGHT, "1 only in B"},
        {"{}", "{'status': 'skip'}", "", EXIT_WRONG, "no longer runs"},
        {"{}", "{'status': 'error'}", "", EXIT_WRONG, "no longer runs"},
        {"{'status': 'error'}", "{'status': 'error'}", "", EXIT_COULD_NOT_RUN, "1 error"},
        {"{'status': 'skip'}", "{'status': 'skip'}", "", EXIT_COULD_NOT_RUN, "1 skipped"},
        {"{'t': 1}, {'key': 'j'}", "{'t': 2}, {'key': 'j', 'status': 'fail'}", "", EXIT_WRONG,
         "1 wrong, 1 slower"}};
    check_examples(examples, COUNT_OF(examples));
}

static void rows_match_on_key_strategy_constants_and_backend(void **state) {
    (void)state;
    static const example examples[] = {
        {"{'name': 'x', 'constants': {'line': 4, 'block': 64}}",
         "{'name': 'y', 'constants': {'block': 64.0, 'line': 4}}", "", EXIT_RIGHT, "OK: 1 same"},
        {"{'constants': {}}", "{}", "", EXIT_RIGHT, "OK: 1 same"},
        {"{'constants': {'line': 4}}", "{'constants': {'line': 2}}", "", EXIT_WRONG, "1 missing"},
        {"{}", "{'strategy': 'simd'}", "", EXIT_WRONG, "1 missing"},
        {"{'t': 9}, {'backend': 'cuda', 't': 1}", "{'backend': 'cuda', 't': 1}, {'t': 9}", "",
         EXIT_RIGHT, "OK: 2 same"},
        {"{}, {'backend': 'cuda'}", "{}", "", EXIT_WRONG, "1 missing"},
        {"{'name': 'x', 't': 1}, {'name': 'y', 't': 9}",
         "{'name': 'y', 't': 9}, {'name': 'x', 't': 1}", "", EXIT_RIGHT, "OK: 2 same"},
        {"{'name': 'x'}, {'name': 'y'}", "{'name': 'y'}", "", EXIT_WRONG, "missing  x"},
        {"{'device': 'p', 't': 1}, {'device': 'q', 't': 9}",
         "{'device': 'q', 't': 9}, {'device': 'p', 't': 1}", "", EXIT_RIGHT, "OK: 2 same"}};
    check_examples(examples, COUNT_OF(examples));
}

static void between_devices_only_answers_fail(void **state) {
    (void)state;
    static const example examples[] = {
        {"{'t': 1, 'ceiling_fraction': 0.9}",
         "{'device': 'other', 't': 2, 'ceiling_fraction': 0.4}", "", EXIT_RIGHT,
         "90%        40%  agree"},
        {"{'counters': {'bytes_moved': 1}}, {'strategy': 'cluster'}, {'strategy': 'atomic'}",
         "{'backend': 'hip', 'counters': {'bytes_moved': 2}},"
         "{'backend': 'hip', 'strategy': 'atomic', 'status': 'skip'}",
         "", EXIT_RIGHT, "1 same, 1 only in A, 1 skipped"},
        {"{}", "{'backend': 'hip', 'status': 'fail'}", "", EXIT_WRONG, "differ"},
        {"{'strategy': 'simd'}", "{'backend': 'hip', 'strategy': 'serial'}", "", EXIT_RIGHT,
         "1 only in A, 1 only in B"},
        {"{'strategy': 'simd'}", "{'backend': 'hip', 'strategy': 'serial', 'input_hash': '2b'}", "",
         EXIT_WRONG, "nothing was compared"},
        {"{}", "{'backend': 'hip', 'key': 'j'}", "", EXIT_WRONG, "nothing was compared"},
        {"{'backend': 'cuda', 't': 2}, {'backend': 'hip', 'status': 'skip'}",
         "{'backend': 'cuda', 'status': 'skip'}, {'backend': 'hip', 't': 1}", "", EXIT_RIGHT,
         "1 faster, 2 skipped"}};
    check_examples(examples, COUNT_OF(examples));
}

static void peers_are_shown_but_set_no_exit_code(void **state) {
    (void)state;
    static const example examples[] = {
        {"{}, {'strategy': 'cub'}", "{}, {'strategy': 'cub', 'status': 'fail'}", "", EXIT_RIGHT,
         "OK: 1 wrong"},
        {"{}, {'strategy': 'cub'}", "{}", "", EXIT_RIGHT, "1 only in A"},
        {"{'t': 1}, {'strategy': 'simd'}", "{'strategy': 'torch', 't': 4}", " --pair auto:torch",
         EXIT_RIGHT, "left out by --pair: 1"},
        {"{'status': 'fail'}", "{'strategy': 'torch', 'status': 'fail'}", " --pair auto:torch",
         EXIT_WRONG, "A: fail"},
        {"{'t': 1}", "{'strategy': 'simd', 't': 4}", " --pair auto:simd", EXIT_SLOWER,
         "auto:simd"}};
    check_examples(examples, COUNT_OF(examples));
    write_results("both.json", "{'t': 1}, {'strategy': 'cub', 't': 4}");
    assert_int_equal(run_command("compare both.json --pair cub:auto"), EXIT_RIGHT);
    assert_printed("4.00x");
}

#define BITS(hash, more) "{'key': 'k reproducible', 'output_hash': '" #hash "'" more "}"

static void reproducible_rows_have_one_hash_whatever_ran_them(void **state) {
    (void)state;
    static const example examples[] = {
        {BITS(1, ""), BITS(1, ", 'backend': 'hip', 'strategy': 'tree'"), "", EXIT_RIGHT, "OK"},
        {BITS(1, ""), BITS(2, ", 'backend': 'hip', 'strategy': 'tree'"), "", EXIT_WRONG,
         "B has hash 2, but A's auto on cpu (chip) has 1"},
        {BITS(1, "") "," BITS(2, ", 'strategy': 'simd'"),
         BITS(1, "") "," BITS(2, ", 'strategy': 'simd'"), "", EXIT_WRONG, "1 disagree, 1 same"},
        {BITS(1, ""), BITS(1, "") "," BITS(2, ", 'constants': {'line': 2}"), "", EXIT_WRONG,
         "1 disagree"},
        {BITS(1, ""), BITS(1, "") "," BITS(2, ", 'strategy': 'cub'"), "", EXIT_RIGHT,
         "1 only in B"}};
    check_examples(examples, COUNT_OF(examples));
}

#define CARDS(first, second) \
    "{'replica': 'card 0', 't': " #first "}, {'replica': 'card 1', 't': " #second "}"

static void replicas_are_kept_apart_but_are_one_kind_of_device(void **state) {
    (void)state;
    static const example examples[] = {
        {CARDS(1, 9), "{'replica': 'card 1', 't': 9}, {'replica': 'card 0', 't': 1}", "",
         EXIT_RIGHT, "OK: 2 same"},
        {CARDS(1, 1), CARDS(1, 9), "", EXIT_SLOWER, "slower   k     cpu (chip; card 1)"},
        {CARDS(1, 1), "{'t': 1}", "", EXIT_RIGHT, "1 same, 1 only in A"},
        {"{'t': 1}", CARDS(9, 9), "", EXIT_SLOWER, "on cpu (chip), 2 replicas"},
        {CARDS(1, 1) ", {'key': 'j', 'replica': 'card 1'}", "{'t': 1}", "", EXIT_WRONG,
         "1 missing"},
        {CARDS(1, 1), "{'replica': 'card 0', 't': 1}, {'key': 'j', 'replica': 'card 1'}", "",
         EXIT_WRONG, "1 missing"}};
    check_examples(examples, COUNT_OF(examples));
    write_results("a.json", CARDS(1, 2));
    assert_int_equal(run_command("report a.json --out r.html --out r.xml"), EXIT_RIGHT);
    assert_contains(scratch_read("r.html"), "<span>cpu (chip; card 1) · auto</span>");
    assert_contains(scratch_read("r.xml"), "name=\"k/cpu/auto/card 1\"");
}

static void bad_input_is_named(void **state) {
    (void)state;
    write_results("a.json", "{}");
    write_results("status.json", "{}, {'status': 'ok'}");
    write_results("time.json", "{'time_ns': {'median': '12'}}");
    write_results("hash.json", "{'input_hash': 12}");
    scratch_write("newer.json", "{'format': 2}");
    scratch_write("config.json", "{'op': 'sum'}");
    static const char *const cases[][2] = {
        {"compare a.json", "two result files"},
        {"compare a.json none.json", "none.json: cannot read"},
        {"compare newer.json a.json", "newer.json: has format 2"},
        {"compare a.json config.json", "config.json: not a result file"},
        {"compare a.json status.json", "results[1]: \"status\""},
        {"compare a.json time.json", "\"median\""},
        {"compare a.json hash.json", "\"input_hash\" must be a string"},
        {"compare a.json a.json --treshold 5", "did you mean --threshold?"},
        {"compare a.json a.json --threshold", "needs a value"},
        {"compare a.json a.json --threshold -1", "percentage"},
        {"compare a.json a.json --threshold nan", "percentage"},
        {"compare a.json a.json --pair auto", "two strategies"},
        {"compare a.json a.json --pair auto:troch", "B has no row of strategy \"troch\""},
        {"compare a.json a.json --out ./a.json", "would overwrite"},
        {"compare a.json a.json --out c.txt", "must name a format"},
        {"compare a.json a.json --out c.gbench.json", "not a comparison"},
        {"compare a.json a.json --out none/c.md", "cannot write"},
        {"report a.json", "--out"},
        {"report a.json config.json --out r.html", "not a result file"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(run_command(cases[i][0]), EXIT_BAD_INPUT);
        assert_complained(cases[i][1]);
        assert_string_equal(scratch_read("stdout"), "");
    }
    assert_int_equal(run_command("compare --help"), EXIT_RIGHT);
    assert_printed("Usage: reduce-bench compare");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(speed_fails_only_beyond_noise_and_threshold),
        scratch_test(counted_costs_must_not_grow),
        scratch_test(answers_must_agree_and_cases_must_stay),
        scratch_test(rows_match_on_key_strategy_constants_and_backend),
        scratch_test(between_devices_only_answers_fail),
        scratch_test(peers_are_shown_but_set_no_exit_code),
        scratch_test(reproducible_rows_have_one_hash_whatever_ran_them),
        scratch_test(replicas_are_kept_apart_but_are_one_kind_of_device),
        scratch_test(bad_input_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
