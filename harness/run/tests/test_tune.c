/* `tune` and --tuning, end to end. Given arguments, this test is itself reduce-bench, with
 * made-up times that favour a few strategies, and with the fault in scalar that PLANTED_FAULT
 * names. */
#include "run/tests/session.h"

#include "run/cli/commands.h"
#include "run/testbed.h"
#include "support/process.h"

#include <stdlib.h>
#include <unistd.h>

static bool uses(const reduce_plan *plan, const char *strategy) {
    return strcmp(reduce_plan_describe(plan)->strategy, strategy) == 0;
}

__typeof__(testbed_is_timed) __real_testbed_is_timed;

bool __wrap_testbed_is_timed(const testbed *bed) {
    return getenv("EMULATORS_ARE_TIMED") || __real_testbed_is_timed(bed);
}

void __wrap_testbed_time(testbed *bed, const workload *load, series *all, size_t count) {
    (void)bed, (void)load;
    for (series *one = all; one < all + count; one++) {
        const reduce_plan *plan = one->callee.context;
        bool wins = uses(plan, "scalar") || uses(plan, "two_pass");
        while (one->sample_count < MIN_SAMPLES)
            one->samples_ns[one->sample_count++] = uses(plan, "atomic") ? 500 : wins ? 1000 : 2000;
    }
}

__typeof__(reduce_execute) __real_reduce_execute;

warp_status __wrap_reduce_execute(reduce_plan *plan, const void *input, void *const *outputs,
                                  warp_stream stream) {
    const char *fault = uses(plan, "scalar") ? getenv("PLANTED_FAULT") : NULL;
    if (fault && strcmp(fault, "crash") == 0)
        _exit(EXIT_FAILURE);
    return fault ? WARP_OK : __real_reduce_execute(plan, input, outputs, stream);
}

#define SUM "'op': 'sum', 'dtype': 'i32', 'backend': 'cpu'"
#define CONFIG "{" SUM ", 'shape': [1000]}"
#define FOREIGN_ENTRY "0.0.1 | cuda sm_90 x132 A card | f32 problem | retired depth=2\n"
#define TUNE(...) RUN("tune", "tuned.json", "--candidates", "2", __VA_ARGS__)

static const outcome *tune_with_fault(const char *fault) {
    scratch_write("tuned.json", CONFIG);
    setenv("PLANTED_FAULT", fault, 1);
    const outcome *ran = TUNE("--out", "winners");
    unsetenv("PLANTED_FAULT");
    return ran;
}

static void auto_uses_the_winner_only_when_told_to(void **state) {
    (void)state;
    scratch_write("tuned.json", "{" SUM ", 'shape': [1000], 'strategy': ['simd', 'threads'], "
                                "'constants': {'unroll': [1, 2]}}");
    scratch_write("winners", "reduce-tuning 1\n" FOREIGN_ENTRY);
    for (int again = 0; again < 2; again++) {
        const outcome *ran = TUNE("--out", "winners");
        assert_exit(ran, 0);
        assert_contains(ran->out, "scalar is 2.00 times as fast");
        assert_contains(ran->out, "recorded 1 case in winners");
        assert_contains(scratch_read("winners"), FOREIGN_ENTRY);
        assert_int_equal(count_occurrences(scratch_read("winners"), "| scalar\n"), 1);
    }

    const char *config = "{" SUM ", 'cases': [{'shape': [10, 100]}, {'shape': [999]}]}";
    const outcome *ran = RUN_CONFIG(config, "--check-only", "--tuning", "winners");
    assert_exit(ran, 0);
    assert_column(ran, "chosen_strategy", "scalar simd");
    assert_contains(json_member_text(row_at(ran, 0), "plan"), "; tuned");
    assert_lacks(ran->err, "nothing for");
    assert_column(RUN_CONFIG(config, "--check-only"), "chosen_strategy", "simd simd");
}

static void a_file_with_nothing_for_the_device_is_pointed_out(void **state) {
    (void)state;
    scratch_write("winners", "reduce-tuning 1\n" FOREIGN_ENTRY);
    const outcome *ran = RUN_CONFIG(CONFIG, "--check-only", "--tuning", "winners");
    assert_exit(ran, 0);
    assert_contains(ran->err, "winners has nothing for cpu");
    ran = RUN("gate", "config.json", "--baseline", "config.json", "--tuning", "winners");
    assert_exit(ran, 0);
    assert_contains(ran->err, "this build: winners has nothing for cpu");
}

static void a_wrong_candidate_is_reported_and_never_wins(void **state) {
    (void)state;
    const outcome *ran = tune_with_fault("writes nothing");
    assert_exit(ran, 1);
    assert_contains(ran->out, "\"strategy\":\"scalar\"");
    assert_contains(ran->out, "kept the planner's choice");
    assert_contains(scratch_read("winners"), "| auto\n");
}

static void a_candidate_that_crashes_is_named(void **state) {
    (void)state;
    const outcome *ran = tune_with_fault("crash");
    assert_exit(ran, 3);
    assert_contains(ran->out, "the candidate was scalar");
    assert_int_not_equal(access("winners", F_OK), 0);
}

static void atomic_never_wins_for_floats(void **state) {
    (void)state;
    scratch_write("tuned.json", "{'op': 'sum', 'shape': [300], 'backend': 'emu32'}");
    setenv("EMULATORS_ARE_TIMED", "1", 1);
    const outcome *ran = TUNE("--out", "winners", "--candidates", "10");
    unsetenv("EMULATORS_ARE_TIMED");
    assert_exit(ran, 0);
    assert_contains(scratch_read("winners"), "| two_pass\n");
}

static void what_cannot_be_timed_is_skipped(void **state) {
    (void)state;
    scratch_write("tuned.json", CONFIG);
    const outcome *ran = TUNE("--out", "winners", "--backend", "emu32");
    assert_exit(ran, 3);
    assert_contains(ran->out, "never timed");
    assert_int_not_equal(access("winners", F_OK), 0);
}

static void assert_refusal(const outcome *ran, const char *words) {
    assert_exit(ran, 2);
    assert_contains(ran->err, words);
    assert_string_equal(ran->out, "");
}

static void bad_files_and_options_are_refused_before_anything_runs(void **state) {
    (void)state;
    scratch_write("tuned.json", CONFIG);
    scratch_write("notes", "precious\n");
    scratch_write("winners.json", "reduce-tuning 1\n");
    assert_refusal(TUNE("--out", "notes"), "notes:1: not a tuning file");
    assert_string_equal(scratch_read("notes"), "precious\n");
    assert_refusal(TUNE("--out", "absent/winners"), "cannot write");
    assert_refusal(TUNE("--out", "a", "--out", "b"), "needs one --out");
    assert_refusal(TUNE("--out", "a", "--candidates", "0"), "from 1 to");
    assert_refusal(TUNE("--out", "a", "--check-only"), "does not apply to the tune command");
    assert_refusal(RUN("tuned.json", "--candidates", "2"), "belongs to the tune command");
    assert_refusal(RUN("tuned.json", "--tuning", "notes"), "notes:1: not a tuning file");
    assert_refusal(RUN("tuned.json", "--tuning", "absent"), "absent: cannot read");
    assert_refusal(RUN("tuned.json", "--tuning", "winners.json", "--out", "winners.json"),
                   "would overwrite");
}

int main(int argc, char **argv) {
    if (argc > 1)
        return (int)program_main(argc, argv);
    char *own_path = process_own_path();
    session_use_program(own_path);
    free(own_path);
    const struct CMUnitTest tests[] = {
        scratch_test(auto_uses_the_winner_only_when_told_to),
        scratch_test(a_file_with_nothing_for_the_device_is_pointed_out),
        scratch_test(a_wrong_candidate_is_reported_and_never_wins),
        scratch_test(a_candidate_that_crashes_is_named),
        scratch_test(atomic_never_wins_for_floats),
        scratch_test(what_cannot_be_timed_is_skipped),
        scratch_test(bad_files_and_options_are_refused_before_anything_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
