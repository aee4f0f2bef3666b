/* A user's kernel as a source file on warp.h. */
#include "run/tests/session.h"

#include "results/results.h"

#include <stdlib.h>
#include <sys/resource.h>

extern const warp_file source_example[], faulty_source[];
extern const size_t source_example_count, faulty_source_count;

#define FAULTY                                                                                   \
    "'kernels': {'mine': {'source': 'faulty_source.c'}}, 'op': 'sum', 'dtype': 'i32', 'shape': " \
    "[100], 'backend': 'emu32', 'strategy': 'mine'"
#define EXAMPLE "source.json", "--allow-code", "--strategy", "split", "--out", "results.json"

static int unpack(void **state) {
    int failure = scratch_enter(state);
    session_unpack(source_example, source_example_count);
    session_unpack(faulty_source, faulty_source_count);
    return failure;
}

static const char *reason_at(const outcome *ran, int index) {
    return json_member_text(row_at(ran, index), "reason");
}

static void the_example_passes_with_its_constants_swept(void **state) {
    (void)state;
    const outcome *ran = RUN(EXAMPLE, "--backend", "emu64");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "status", "pass pass pass pass");
    assert_contains(json_member_text(row_at(ran, 0), "plan"), "sum_parts<<<8, 256>>>, join_parts");
    assert_contains(json_member_text(row_at(ran, 1), "plan"), "sum_parts<<<32, 256>>>");
    assert_null(json_member(row_at(ran, 0), "peer"));
}

static void the_example_is_timed_on_a_gpu(void **state) {
    (void)state;
    const outcome *ran = RUN(EXAMPLE, "--no-ceiling", "--max-seconds", "0.01");
    if (strcmp(json_member_text(row_at(ran, 0), "backend"), "cpu") == 0) {
        assert_contains(reason_at(ran, 0), "needs a GPU");
        skip();
    }
    assert_exit(ran, EXIT_RIGHT);
    for (int i = 0; i < 4; i++)
        assert_non_null(json_member(row_at(ran, i), "time_ns"));
}

static void it_compiles_for_gpus_and_errors_name_its_lines(void **state) {
    (void)state;
    scratch_write("both.json", "{" FAULTY ", 'constants': {'fault': [0, 6]}}");
    const outcome *ran = RUN("compile", "both.json", "--allow-code", "--target", "sm_90",
                             "--target", "gfx90a", "--out", "results.json");
    for (int sound = 0; sound < 4; sound += 2) {
        if (strcmp(json_member_text(row_at(ran, sound), "status"), "skip") == 0) {
            assert_contains(ran->err, "is absent");
            continue;
        }
        assert_true(json_member_number(json_member(row_at(ran, sound), "resources"), "registers") >
                    0);
        assert_contains(reason_at(ran, sound + 1),
                        sound ? "faulty_source.c:26" : "faulty_source.c(26)");
    }
}

static void each_fault_costs_its_own_row(void **state) {
    (void)state;
    const outcome *ran =
        RUN_CONFIG("{" FAULTY ", 'constants': {'fault': [0, 1, 2, 3, 4, 5, 6]}}", "--allow-code");
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "pass fail fail error error skip error");
    assert_contains(reason_at(ran, 1), "faulty_source.c:21");
    assert_contains(reason_at(ran, 2), "remembered");
    assert_contains(reason_at(ran, 3), "signal");
    assert_contains(reason_at(ran, 4), "absent");
    assert_contains(reason_at(ran, 5), "4096 threads");
    assert_contains(reason_at(ran, 6), "faulty_source.c:26");

    char *config = json_print(json_member(row_at(ran, 2), "reproduce"));
    assert_contains(config, "\"fault\":2");
    assert_column(RUN_CONFIG(config, "--allow-code"), "status", "fail");
    free(config);
}

static void a_plan_that_hangs_times_out(void **state) {
    (void)state;
    const outcome *ran =
        RUN_CONFIG("{" FAULTY ", 'constants': {'fault': 7}}", "--allow-code", "--timeout", "1");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_contains(reason_at(ran, 0), "plan_kernel did not return");
}

static void what_it_does_not_take_is_a_skip_with_the_reason(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG(
        "{" FAULTY
        ", 'constants': {'fault': 0}, 'cases': [{'axes': []}, {'constants': {'faul': 0}}, "
        "{'shape': [3, 4], 'strides': [1, 3]}]}",
        "--allow-code");
    assert_column(ran, "status", "skip skip skip");
    assert_contains(reason_at(ran, 0), "mine: one output only");
    assert_contains(reason_at(ran, 1), "no constant FAUL");
    assert_contains(reason_at(ran, 2), "do not merge");
}

static void it_runs_only_when_allowed_and_is_never_overwritten(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG("{" FAULTY "}");
    assert_exit(ran, EXIT_BAD_INPUT);
    assert_contains(ran->err, "--allow-code");
    ran = session_shell("ln -s faulty_source.c link.md; "
                        "reduce-bench config.json --allow-code --out link.md");
    assert_exit(ran, EXIT_BAD_INPUT);
    assert_contains(ran->err, "would overwrite");
}

int main(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_passes_with_its_constants_swept),
        cmocka_unit_test(the_example_is_timed_on_a_gpu),
        cmocka_unit_test(it_compiles_for_gpus_and_errors_name_its_lines),
        cmocka_unit_test(each_fault_costs_its_own_row),
        cmocka_unit_test(a_plan_that_hangs_times_out),
        cmocka_unit_test(what_it_does_not_take_is_a_skip_with_the_reason),
        cmocka_unit_test(it_runs_only_when_allowed_and_is_never_overwritten),
    };
    return cmocka_run_group_tests(tests, unpack, scratch_leave);
}
