/* reduce-bench as its users meet it: rows, table, files and exit codes. */
#include "run/tests/session.h"

#include "results/results.h"
#include "support/memory.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SUM "'op': 'sum', 'shape': [1000]"
#define CPU_SUM SUM ", 'backend': 'cpu'"

static const cJSON *first_device(const outcome *ran) {
    return cJSON_GetArrayItem(json_member(json_member(ran->document, "environment"), "devices"), 0);
}

static void assert_close(double value, double expected) {
    assert_true(fabs(value - expected) <= 1e-9 * expected);
}

/* On the GPU where there is one. */
static void the_smallest_config_is_checked_and_timed(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG("{" SUM ", 'seed': 7, 'cache': ['cold', 'hot']}");
    assert_exit(ran, EXIT_RIGHT);
    assert_string_equal(ran->err, "");
    assert_contains(ran->out, "of read");
    assert_null(strchr(ran->out, '\033'));

    const cJSON *row = row_at(ran, 0), *time = json_member(row, "time_ns");
    const cJSON *device = first_device(ran),
                *environment = json_member(ran->document, "environment");
    double median_ns = json_member_number(time, "median");
    assert_string_equal(json_member_text(row, "status"), "pass");
    assert_string_equal(json_member_text(row, "strategy"), "auto");
    assert_string_equal(json_member_text(row, "backend"), json_member_text(device, "backend"));
    assert_string_not_equal(json_member_text(row, "backend"), "auto");
    assert_string_not_equal(json_member_text(row, "plan"), "");
    assert_int_equal(strlen(json_member_text(row, "output_hash")), 16);
    assert_true(json_member_number(row, "error") <= json_member_number(row, "bound"));
    assert_true(json_member_number(time, "low") <= median_ns);
    assert_true(median_ns <= json_member_number(time, "high"));
    assert_true(cJSON_GetArraySize(json_member(time, "samples")) >= 6);
    assert_null(json_member(row, "includes_launch_delay"));
    assert_close(json_member_number(row, "gb_per_s"), 4004 / median_ns);
    assert_close(json_member_number(row, "ceiling_fraction"),
                 4004 / median_ns / json_member_number(device, "read_gb_per_s"));
    assert_true(json_member_number(device, "launch_floor_ns") > 0);
    assert_int_equal(json_number(json_member(environment, "seeds")->child, 0), 7);
    assert_true(json_member_number(json_member(environment, "host"), "threads") >= 1);
}

static void benchmark_variables_change_nothing(void **state) {
    (void)state;
    static const char *const variables[][2] = {
        {"BENCHMARK_FILTER", "nothing"},      {"BENCHMARK_LIST_TESTS", "true"},
        {"BENCHMARK_OUT", "stray.json"},      {"BENCHMARK_FORMAT", "nonsense"},
        {"BENCHMARK_MIN_WARMUP_TIME", "1e9"}, {"BENCHMARK_REPORT_AGGREGATES_ONLY", "true"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        setenv(variables[i][0], variables[i][1], 1);
    const outcome *ran = RUN_CONFIG("{" CPU_SUM "}", "--no-ceiling", "--max-seconds", "1e-9");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i][0]);
    assert_exit(ran, EXIT_RIGHT);
    const cJSON *time = json_member(row_at(ran, 0), "time_ns");
    assert_int_equal(cJSON_GetArraySize(json_member(time, "samples")), 6);
    assert_null(json_member(row_at(ran, 0), "ceiling_fraction"));
    assert_int_not_equal(access("stray.json", F_OK), 0);
}

static void emulators_count_and_are_never_timed(void **state) {
    (void)state;
    const outcome *ran =
        RUN_CONFIG("{" SUM ", 'backend': ['emu64', 'emu32', 'cpu']}", "--no-ceiling");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "backend", "cpu emu32 emu64");
    for (int i = 1; i <= 2; i++) {
        const cJSON *row = row_at(ran, i), *counters = json_member(row, "counters");
        assert_null(json_member(row, "time_ns"));
        assert_in_range(json_member_number(counters, "bytes_moved"), 4004, 8000);
        assert_in_range(json_member_number(counters, "launches"), 1, 2);
        assert_string_equal(json_member_text(row, "input_hash"),
                            json_member_text(row_at(ran, 0), "input_hash"));
    }
}

static void a_wrong_answer_exits_1_and_can_be_reproduced(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG("{" CPU_SUM ", 'data': {'values': [1]}, "
                                    "'cases': [{'expect': [999]}, {'expect': [1000]}]}",
                                    "--no-ceiling");
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "fail pass");
    assert_null(json_member(row_at(ran, 0), "time_ns"));
    assert_contains(json_member_text(row_at(ran, 0), "reason"), "999");
    char *config = json_print(json_member(row_at(ran, 0), "reproduce"));
    assert_contains(ran->out, config);
    ran = RUN_CONFIG(config, "--check-only");
    free(config);
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "fail");
}

static void assert_refused(const outcome *ran, const char *cause) {
    assert_exit(ran, EXIT_BAD_INPUT);
    assert_contains(ran->err, cause);
    assert_string_equal(ran->out, "");
    assert_null(ran->document);
}

static void bad_input_exits_2_before_anything_runs(void **state) {
    (void)state;
    assert_refused(RUN(NULL), "no config");
    assert_refused(RUN("missing.json"), "missing.json");
    assert_refused(RUN("devcies"), "did you mean devices?");
    assert_refused(RUN("list", "ops"), "takes no arguments");
    assert_refused(RUN("--worker", "cpu"), "own use");
    assert_refused(RUN_CONFIG("{" SUM "}", "--chek-only"), "did you mean --check-only?");
    assert_refused(RUN_CONFIG("{" SUM "}", "--check-only=yes"), "takes no value");
    assert_refused(RUN_CONFIG("{" SUM "}", "--backend"), "takes a value");
    assert_refused(RUN_CONFIG("{" SUM "}", "-x"), "-x");
    assert_refused(RUN_CONFIG("{" SUM "}", "second.json"), "one config");
    assert_refused(RUN_CONFIG("{" SUM "}", "--backend", "opencl"), "opencl");
    assert_refused(RUN_CONFIG("{" SUM "}", "--strategy", "fastest"), "fastest");
    assert_refused(RUN_CONFIG("{" SUM "}", "--filter", "argmax"), "matches no case");
    assert_refused(RUN_CONFIG("{" SUM "}", "--filter", "("), "--filter");
    assert_refused(RUN_CONFIG("{" SUM "}", "--backend", "cpu", "--backend", "emu32"), "twice");
    assert_refused(RUN_CONFIG("{" SUM "}", "--timeout", "0"), "positive");
    assert_refused(RUN_CONFIG("{" SUM "}", "--precision", "1%"), "positive");
    assert_refused(RUN_CONFIG("{" SUM "}", "--target", "sm_90"), "compile");
    assert_refused(RUN_CONFIG("{" SUM "}", "--out", "table.txt"), "table.txt");
    assert_refused(RUN_CONFIG("{" SUM "}", "--out", "config.json"), "config.json");
    assert_refused(RUN_CONFIG("{" SUM "}", "--out", "no/such/folder.json"), "cannot write");
    assert_refused(RUN_CONFIG("{" SUM "}", "--device", "0,0"), "different numbers");
    assert_refused(RUN_CONFIG("{" SUM "}", "--device", "1,"), "different numbers");
    assert_refused(RUN_CONFIG("{" SUM "}", "--slow-limit", "5"), "compares devices");
    assert_refused(RUN_CONFIG("{" SUM "}", "--save-outputs", "config.json"), "config.json");
    assert_refused(RUN_CONFIG("{" SUM ", 'constants': {'blok': 64}}"), "INVALID_SPEC_ID");
    assert_refused(RUN_CONFIG("{" SUM ", 'constants': {'line': 3}}"), "INVALID_VALUE");
    assert_refused(RUN_CONFIG("{'op': 'max', 'shape': [0]}"), "max");
    scratch_write("config.json", "{" SUM "}");
    assert_refused(RUN("compile", "config.json"), "--target");
    assert_refused(RUN("compile", "config.json", "--target", "sm_90", "--target", "z80"), "z80");
}

static void what_does_not_apply_is_a_skip(void **state) {
    (void)state;
    const outcome *ran =
        RUN_CONFIG("{" CPU_SUM ", 'strategy': ['warp_xor', 'cub', 'auto']}", "--check-only");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "status", "skip skip pass");
    assert_contains(json_member_text(row_at(ran, 0), "reason"), "UNSUPPORTED_FEATURE");
    assert_true(cJSON_IsTrue(json_member(row_at(ran, 1), "peer")));
    assert_null(json_member(row_at(ran, 2), "time_ns"));

    ran = RUN_CONFIG("{'op': 'sum', 'shape': [1e14], 'backend': 'cpu'}", "--check-only");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_column(ran, "status", "skip");
    assert_contains(ran->out, "needs 364 TiB of memory, and the device has ");
    assert_contains(ran->err, "every case was skipped");
}

static void an_absent_backend_is_a_skip_unless_demanded(void **state) {
    (void)state;
    const char *config = "{" SUM ", 'backend': ['cuda', 'hip', 'cpu']}";
    const outcome *ran = RUN_CONFIG(config, "--check-only");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "backend", "cuda hip cpu");
    bool lacks_hip = strcmp(json_member_text(row_at(ran, 1), "status"), "skip") == 0;
    if (!lacks_hip && strcmp(json_member_text(row_at(ran, 0), "status"), "skip") != 0)
        skip();
    ran = RUN_CONFIG(config, "--backend", lacks_hip ? "hip" : "cuda");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_column(ran, "status", "skip");
    assert_contains(ran->err, "is absent");
}

static void all_becomes_the_strategies_that_apply(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG("{" CPU_SUM "}", "--strategy", "all", "--check-only");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "strategy", "scalar simd threads");
    assert_column(ran, "status", "pass pass pass");
}

static void a_primitive_gets_a_row(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG(
        "{'primitive': 'shuffle_xor', 'backend': ['cpu', 'emu32', 'cuda', 'hip']}", "--no-ceiling");
    assert_exit(ran, EXIT_RIGHT);
    for (int on_gpu = 0; on_gpu < 2; on_gpu++)
        if (strcmp(json_member_text(row_at(ran, on_gpu), "status"), "pass") == 0)
            assert_true(json_member_number(row_at(ran, on_gpu), "ops_per_s") > 0);
    assert_string_equal(json_member_text(row_at(ran, 2), "status"), "skip");
    assert_string_equal(json_member_text(row_at(ran, 3), "status"), "pass");
}

static void filters_see_names_and_keys(void **state) {
    (void)state;
    const char *config = "{" CPU_SUM ", 'cases': [{'name': 'a'}, {'name': 'b'}, "
                         "{'name': 'c', 'seed': 5}, {'name': '日本語'}]}";
    assert_contains(RUN_CONFIG(config, "--dry-run", "--filter", "^日.語$")->out, "1 case");
    assert_column(RUN_CONFIG(config, "--check-only", "--filter", "^a$|seed=5"), "name", "a c");
    const outcome *ran = RUN_CONFIG(config, "--dry-run", "--filter", "^[bc]$");
    assert_exit(ran, EXIT_RIGHT);
    assert_contains(ran->out, "seed=5");
    assert_contains(ran->out, "2 cases");
    assert_null(ran->document);
}

static void a_name_is_only_text(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG("{" CPU_SUM ", 'name': '../%s\\u001b[2J\\npass'}",
                                    "--check-only", "--save-outputs", "saved/deep");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "name", "../%s\033[2J\npass");
    assert_contains(ran->out, "../%s\\x1b[2J\\npass");
    const char *path = cJSON_GetStringValue(json_member(row_at(ran, 0), "output_files")->child);
    assert_string_equal(path, "saved/deep/0000-cpu-auto-sum.npy");
    assert_int_equal(access(path, R_OK), 0);
}

static void saved_outputs_never_replace_an_input(void **state) {
    (void)state;
    assert_exit(RUN_CONFIG("{" CPU_SUM "}", "--check-only", "--save-outputs", "."), EXIT_RIGHT);
    const outcome *ran =
        RUN_CONFIG("{'op': 'sum', 'backend': 'cpu', 'data': {'file': '0000-cpu-auto-sum.npy'}}",
                   "--check-only", "--save-outputs", ".");
    assert_refused(ran, "could overwrite the input 0000-cpu-auto-sum.npy");
}

/* A limit on the size of files stands in for the disk. */
static void a_full_disk_is_an_error_that_keeps_the_old_file(void **state) {
    (void)state;
    scratch_write("config.json", "{" CPU_SUM "}");
    scratch_write("kept.html", "old");
    const outcome *ran = session_shell("trap '' XFSZ; ulimit -f 4; reduce-bench config.json "
                                       "--strategy cub --check-only --out kept.html");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_contains(ran->err, "kept.html: cannot write");
    assert_string_equal(scratch_read("kept.html"), "old");
    ran = session_shell("reduce-bench config.json --check-only > /dev/full");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_contains(ran->err, "standard output");
}

static void a_config_may_come_from_a_pipe(void **state) {
    (void)state;
    static const char config[] = "{\"op\": \"sum\", \"shape\": [1000], \"backend\": \"cpu\"}";
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], config, strlen(config)), strlen(config));
    close(ends[1]);
    char *path = text_format("/dev/fd/%d", ends[0]);
    const outcome *ran = RUN(path, "--check-only");
    free(path);
    close(ends[0]);
    assert_exit(ran, EXIT_RIGHT);
    assert_contains(ran->out, "1 passed");
    assert_null(ran->document);
}

static void a_terminal_shows_progress(void **state) {
    (void)state;
    int screen = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (screen < 0 || unlockpt(screen) != 0)
        skip();
    int terminal = open(ptsname(screen), O_RDWR | O_NOCTTY | O_CLOEXEC);
    setenv("TERM", "xterm", 1);
    scratch_write("config.json", "{" CPU_SUM "}");
    pid_t started = session_start(terminal, ARGUMENTS("config.json", "--check-only"));
    close(terminal);
    char shown[1 << 16] = "";
    ssize_t got;
    for (size_t length = 0; (got = read(screen, shown + length, sizeof shown - 1 - length)) > 0;)
        length += (size_t)got;
    close(screen);
    assert_exit(session_finish(started), EXIT_RIGHT);
    assert_contains(shown, "cpu: 0 of 1");
}

static void the_program_describes_itself(void **state) {
    (void)state;
    assert_contains(RUN("--version")->out, "reduce-bench 0.");
    assert_contains(RUN("--help")->out, "--save-outputs DIR");
    assert_contains(RUN("compile", "-h")->out, "--target T");
    assert_contains(RUN("gate", "--help")->out, "--baseline");
    const outcome *ran = RUN("devices");
    assert_exit(ran, EXIT_RIGHT);
    assert_contains(ran->out, "NUMA nodes");
    assert_contains(ran->out, "emu64 0:");
    static const char *const listed[] = {"logsumexp",   "bf16",    "ballot",
                                         "single_pass", "rocprim", "unroll"};
    ran = RUN("list");
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        assert_contains(ran->out, listed[i]);
}

extern const warp_file ready_configs[];
extern const size_t ready_configs_count;

static void every_ready_config_expands(void **state) {
    (void)state;
    for (size_t i = 0; i < ready_configs_count; i++) {
        scratch_write(ready_configs[i].name, "%s", ready_configs[i].text);
        assert_exit(RUN(ready_configs[i].name, "--dry-run"), EXIT_RIGHT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_config_is_checked_and_timed),
        cmocka_unit_test(benchmark_variables_change_nothing),
        cmocka_unit_test(emulators_count_and_are_never_timed),
        cmocka_unit_test(a_wrong_answer_exits_1_and_can_be_reproduced),
        cmocka_unit_test(bad_input_exits_2_before_anything_runs),
        cmocka_unit_test(what_does_not_apply_is_a_skip),
        cmocka_unit_test(an_absent_backend_is_a_skip_unless_demanded),
        cmocka_unit_test(all_becomes_the_strategies_that_apply),
        cmocka_unit_test(a_primitive_gets_a_row),
        cmocka_unit_test(filters_see_names_and_keys),
        cmocka_unit_test(a_name_is_only_text),
        cmocka_unit_test(saved_outputs_never_replace_an_input),
        cmocka_unit_test(a_full_disk_is_an_error_that_keeps_the_old_file),
        cmocka_unit_test(a_config_may_come_from_a_pipe),
        cmocka_unit_test(a_terminal_shows_progress),
        cmocka_unit_test(the_program_describes_itself),
        cmocka_unit_test(every_ready_config_expands),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
