/* The gate runs its own program, which here is this one. Given arguments, it stands in for a run:
 * a "config" is {"runs": [FILE...]}, and the nth run of it gives the nth file, round and round. */
#include "results/tests/commands.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int stand_in_for_a_run(int argc, char **argv) {
    bool is_old_program = strcmp(argv[0], "old-program") == 0;
    const char *config_path = is_old_program ? "old.json" : argv[1];
    FILE *calls = or_exit(fopen("calls", "a"));
    fprintf(calls, "[%s]", config_path);
    for (int i = 4; i < argc; i++)
        fprintf(calls, " %s", argv[i]);
    fputc('\n', calls);
    fclose(calls);

    cJSON *config;
    if (json_read_file(config_path, 1000, &config) != WARP_OK) {
        fputs(warp_error_message(), stderr);
        return EXIT_BAD_INPUT;
    }
    char *tag = text_format("[%s]", config_path);
    int earlier = (int)count_occurrences(scratch_read("calls"), tag) - 1;
    const cJSON *runs = json_member(config, "runs");
    const char *file = cJSON_GetArrayItem(runs, earlier % cJSON_GetArraySize(runs))->valuestring;
    char *path = realpath(file, NULL);
    int code = path && symlink(path, argv[3]) == 0 ? EXIT_RIGHT : EXIT_COULD_NOT_RUN;
    free(path);
    free(tag);
    cJSON_Delete(config);
    return code;
}

static void prepare(const char *old_rows, const char *new_rows) {
    write_results("a.json", old_rows);
    write_results("b.json", new_rows);
    scratch_write("old.json", "{'runs': ['a.json']}");
    scratch_write("new.json", "{'runs': ['b.json']}");
    remove("calls");
}

static exit_code gate_rows(const char *old_rows, const char *new_rows, const char *line) {
    prepare(old_rows, new_rows);
    return run_command(line);
}

static const char IN_TURNS[] = "gate new.json --baseline old.json";
static const char STORED[] = "gate new.json --baseline a.json";

static void equal_builds_pass_after_four_rounds_in_turns(void **state) {
    (void)state;
    char *own_path = process_own_path();
    assert_int_equal(symlink(own_path, "old-program"), 0);
    free(own_path);
    assert_int_equal(
        gate_rows("{'t': 100}", "{'t': 102}", "gate new.json --baseline old-program --backend cpu"),
        EXIT_RIGHT);
    assert_printed("OK: 1 same");
    char order[16] = "";
    const char *line = scratch_read("calls");
    for (size_t i = 0; *line && i + 1 < sizeof order; i++, line = strchr(line, '\n') + 1)
        order[i] = line[1];
    assert_string_equal(order, "noonnoon");
    assert_int_equal(count_occurrences(scratch_read("calls"), "--backend cpu"), 8);
}

static void a_suspect_is_measured_again_alone_before_it_fails(void **state) {
    (void)state;
    assert_int_equal(gate_rows("{'t': 100}, {'key': 'a+b [1]', 't': 100}",
                               "{'t': 50}, {'key': 'a+b [1]', 't': 115}",
                               "gate new.json --baseline old.json --out gate.json"),
                     EXIT_SLOWER);
    assert_printed("FAILED: 1 slower, 1 faster");
    assert_int_equal(count_occurrences(scratch_read("calls"), "--filter ^a\\+b \\[1]$ "), 2 * 8);
    assert_contains(scratch_read("gate.json"), "\"rounds\":12");
    assert_int_equal(run_command("gate new.json --baseline old.json --threshold 20"), EXIT_RIGHT);
}

/* new.json's runs follow `pattern`, a list of "a.json" and "b.json". */
static exit_code gate_changing(const char *other_rows, const char *pattern, const char *line) {
    prepare("{'t': 100}", other_rows);
    scratch_write("new.json", "{'runs': [%s]}", pattern);
    return run_command(line);
}

static void a_slow_spell_does_not_fail_but_a_rare_wrong_answer_does(void **state) {
    (void)state;
    assert_int_equal(gate_changing("{'t': 300}",
                                   "'b.json', 'a.json', 'a.json', 'a.json', 'a.json', "
                                   "'a.json', 'a.json', 'a.json'",
                                   IN_TURNS),
                     EXIT_RIGHT);
    assert_int_equal(gate_changing("{'status': 'fail'}", "'a.json', 'a.json', 'b.json'", IN_TURNS),
                     EXIT_WRONG);
    assert_printed("in round 3");
}

static void wild_times_are_too_noisy(void **state) {
    (void)state;
    write_results("c.json", "{'t': 40}");
    assert_int_equal(gate_changing("{'t': 300}", "'b.json', 'c.json', 'a.json'", IN_TURNS),
                     EXIT_TOO_NOISY);
    assert_printed("1 too noisy");
    write_results("c.json", "{'t': 900}");
    assert_int_equal(gate_changing("{'t': 300}", "'b.json', 'c.json', 'a.json'", STORED),
                     EXIT_TOO_NOISY);
}

static void answers_and_costs_need_one_round(void **state) {
    (void)state;
    static const struct {
        const char *old_rows, *new_rows;
        exit_code code;
        const char *printed;
    } cases[] = {
        {"{'t': 1}", "{'status': 'fail'}", EXIT_WRONG, "1 wrong"},
        {"{'t': 1}, {'key': 'j'}", "{'t': 1}", EXIT_WRONG, "1 missing"},
        {"{'t': 1}", "{'status': 'error'}", EXIT_WRONG, "no longer runs"},
        {"{'status': 'fail'}", "{'t': 1}", EXIT_RIGHT, "1 fixed"},
        {"{'status': 'skip'}", "{'status': 'skip'}", EXIT_COULD_NOT_RUN, "1 skipped"},
        {"{'t': 1}", "{'device': 'other', 't': 1}", EXIT_COULD_NOT_RUN, "another kind of device"},
        {"{'backend': 'cuda'}, {'backend': 'hip'}", "{}", EXIT_COULD_NOT_RUN, "another kind"},
        {"{'strategy': 'cub', 't': 1}", "{'strategy': 'cub', 't': 9}", EXIT_RIGHT, "0.111x"},
        {"{'counters': {'bytes_moved': 1}}", "{'counters': {'bytes_moved': 2}}", EXIT_SLOWER,
         "1 costlier"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(gate_rows(cases[i].old_rows, cases[i].new_rows, IN_TURNS), cases[i].code);
        assert_printed(cases[i].printed);
        assert_int_equal(count_occurrences(scratch_read("calls"), "\n"), 2);
    }
}

#define THREE(first, second, third) \
    "{'t': " #first "}, {'key': 'i', 't': " #second "}, {'key': 'j', 't': " #third "}"

static void a_stored_baseline_allows_for_drift_and_no_more(void **state) {
    (void)state;
    assert_int_equal(gate_rows(THREE(100, 100, 100), THREE(115, 115, 115), STORED), EXIT_RIGHT);
    assert_printed("a drift of 15%");
    assert_int_equal(gate_rows(THREE(100, 100, 100), THREE(115, 115, 135), STORED), EXIT_SLOWER);
    assert_printed("1 slower, 2 same");
    assert_int_equal(gate_rows(THREE(100, 100, 100), THREE(150, 150, 150), STORED), EXIT_SLOWER);
    assert_printed("3 slower");
    assert_int_equal(gate_rows(THREE(100, 100, 100), "{'key': 'j', 't': 100}",
                               "gate new.json --baseline a.json --filter j"),
                     EXIT_RIGHT);
}

static void options_select_a_stored_baselines_rows(void **state) {
    (void)state;
    static const char ROWS[] = "{}, {'strategy': 'simd'}, {'backend': 'emu32'}";
    assert_int_equal(
        gate_rows(ROWS, "{}", "gate new.json --baseline a.json --backend cpu --strategy auto"),
        EXIT_RIGHT);
    assert_printed("OK: 1 same");
    assert_int_equal(gate_rows(ROWS, "{}", "gate new.json --baseline a.json --backend cpu"),
                     EXIT_WRONG);
    assert_printed("1 missing, 1 same");
}

static void a_slower_probe_excuses_more_drift(void **state) {
    (void)state;
    for (int slowness = 1; slowness <= 2; slowness++)
        scratch_write(
            slowness == 1 ? "a.json" : "b.json",
            "{'format': 1, 'environment': {'devices': [{'read_gb_per_s': %d}]}, 'results':"
            " [{'key': 'k', 'backend': 'cpu', 'strategy': 'auto', 'status': 'pass',"
            " 'time_ns': {'median': %d}}]}",
            40 / slowness, 100 * slowness);
    scratch_write("new.json", "{'runs': ['b.json']}");
    assert_int_equal(run_command(STORED), EXIT_RIGHT);
    assert_printed("a drift of 100%");
}

static void a_run_without_results_is_explained(void **state) {
    (void)state;
    assert_int_equal(gate_rows("{}", "{}", "gate new.json"), EXIT_BAD_INPUT);
    assert_complained("--baseline");
    assert_int_equal(run_command("gate new.json --baseline none"), EXIT_BAD_INPUT);
    assert_complained("none: cannot read");
    assert_int_equal(run_command("gate none.json --baseline old.json"), EXIT_BAD_INPUT);
    assert_complained("none.json: cannot read");
    assert_int_equal(run_command("gate new.json --baseline a.json --out a.json"), EXIT_BAD_INPUT);
    assert_complained("would overwrite");
    scratch_write("script", "#!/bin/sh\n");
    assert_int_equal(run_command("gate new.json --baseline script"), EXIT_BAD_INPUT);
    assert_complained("script: cannot start");
    remove("a.json");
    assert_int_equal(run_command(IN_TURNS), EXIT_COULD_NOT_RUN);
    assert_complained("old.json gave no results (exit 3)");
}

static void code_runs_only_where_it_is_asked_for(void **state) {
    (void)state;
    assert_int_equal(gate_rows("{}", "{}", IN_TURNS), EXIT_RIGHT);
    assert_lacks(scratch_read("calls"), "--allow-code");
    assert_int_equal(run_command("gate new.json --baseline old.json --allow-code --device 1"),
                     EXIT_RIGHT);
    assert_int_equal(count_occurrences(scratch_read("calls"), "--allow-code"), 2);
    assert_int_equal(count_occurrences(scratch_read("calls"), "--device 1"), 2);
    scratch_write("stored.json", "#!/bin/sh\n: >ran\n");
    assert_int_equal(chmod("stored.json", 0700), 0);
    assert_int_equal(run_command("gate new.json --baseline stored.json"), EXIT_BAD_INPUT);
    assert_int_not_equal(access("ran", F_OK), 0);
}

static void a_file_that_either_config_names_is_not_overwritten(void **state) {
    (void)state;
    prepare("{}", "{}");
    scratch_write("k.md", "kernel");
    scratch_write("c.json", "{'op': 'sum', 'shape': [1], 'kernels': {'k': {'source': 'k.md'}}}");
    assert_int_equal(run_command("gate c.json --baseline a.json --allow-code --out k.md"),
                     EXIT_BAD_INPUT);
    assert_complained("would overwrite");
    assert_int_equal(run_command("gate new.json --baseline c.json --allow-code --out k.md"),
                     EXIT_BAD_INPUT);
    assert_complained("would overwrite");
}

int main(int argc, char **argv) {
    if (argc > 3)
        return stand_in_for_a_run(argc, argv);
    const struct CMUnitTest tests[] = {
        scratch_test(equal_builds_pass_after_four_rounds_in_turns),
        scratch_test(a_suspect_is_measured_again_alone_before_it_fails),
        scratch_test(a_slow_spell_does_not_fail_but_a_rare_wrong_answer_does),
        scratch_test(wild_times_are_too_noisy),
        scratch_test(answers_and_costs_need_one_round),
        scratch_test(a_stored_baseline_allows_for_drift_and_no_more),
        scratch_test(options_select_a_stored_baselines_rows),
        scratch_test(a_slower_probe_excuses_more_drift),
        scratch_test(code_runs_only_where_it_is_asked_for),
        scratch_test(a_file_that_either_config_names_is_not_overwritten),
        scratch_test(a_run_without_results_is_explained)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
