/* Crashes, hangs, device faults and Ctrl-C. Given arguments, this test is itself reduce-bench,
 * linked with --wrap around a few library calls. They misbehave for the strategy simd, as
 * PLANTED_FAULT says, and serve the peer cub on cpu. */
#include "run/tests/session.h"

#include "run/cli/commands.h"
#include "run/peer_modules.h"
#include "support/process.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static bool device_is_lost, is_timing;

static bool planted(const char *fault) {
    const char *asked = getenv("PLANTED_FAULT");
    return asked && strcmp(asked, fault) == 0;
}

static warp_status device_status(void) {
    return device_is_lost ? warp_fail(WARP_KERNEL_FAULT, "planted illegal address") : WARP_OK;
}

static warp_status create_peer(warp_device *device, const reduce_problem *problem, void **plan,
                               peer_plan_info *info) {
    (void)device, (void)problem, (void)info;
    *plan = NULL;
    return WARP_OK;
}

static warp_status execute_peer(void *plan, const void *input, void *const *outputs,
                                warp_stream stream) {
    (void)plan, (void)input, (void)outputs, (void)stream;
    if (planted("peer crash"))
        abort();
    return WARP_OK;
}

__typeof__(reduce_plan_create) __real_reduce_plan_create;
__typeof__(reduce_execute) __real_reduce_execute;
__typeof__(warp_stream_create) __real_warp_stream_create;
void __real_gbench_run(const void *round);

warp_status __wrap_warp_stream_create(warp_device *device, warp_stream *stream) {
    if (planted("crash at start") && warp_device_describe(device)->backend == WARP_CPU)
        abort();
    return __real_warp_stream_create(device, stream);
}

warp_status __wrap_reduce_plan_create(warp_device *device, const reduce_problem *problem,
                                      const reduce_options *options, reduce_plan **plan) {
    bool chosen = strcmp(options->strategy, "simd") == 0;
    if (chosen && planted("crash in planning"))
        abort();
    device_is_lost = device_is_lost || (chosen && planted("fault in planning"));
    if (chosen && planted("refusal"))
        return warp_fail(WARP_INVALID_VALUE, "planted refusal");
    return __real_reduce_plan_create(device, problem, options, plan);
}

void __wrap_gbench_run(const void *round) {
    is_timing = true;
    __real_gbench_run(round);
    is_timing = false;
}

warp_status __wrap_reduce_execute(reduce_plan *plan, const void *input, void *const *outputs,
                                  warp_stream stream) {
    WARP_TRY(device_status());
    if (planted("kernel fault"))
        return warp_fail(WARP_KERNEL_FAULT, "planted race");
    if (strcmp(reduce_plan_describe(plan)->strategy, "simd") != 0)
        return __real_reduce_execute(plan, input, outputs, stream);
    if (planted("crash") || (is_timing && planted("crash in timing")))
        abort();
    while (planted("hang"))
        pause();
    device_is_lost = planted("fault") || (is_timing && planted("fault in timing"));
    /* Outside timing it shows only at the next wait, as on a GPU. */
    return is_timing && device_is_lost ? device_status()
                                       : __real_reduce_execute(plan, input, outputs, stream);
}

warp_status __wrap_warp_stream_wait(warp_device *device, warp_stream stream) {
    (void)device, (void)stream;
    return device_status();
}

warp_status __wrap_warp_device_wait(warp_device *device) {
    (void)device;
    return device_status();
}

warp_status __wrap_peer_load(const peer_entry *peer, const warp_device *device,
                             const peer_calls **calls) {
    (void)peer, (void)device;
    static const peer_calls writes_nothing = {
        .create = create_peer, .execute = execute_peer, .destroy = free};
    *calls = &writes_nothing;
    return WARP_OK;
}

#define SUM "'op': 'sum', 'shape': [1000], 'backend': 'cpu'"
#define BRIEFLY "--no-ceiling", "--max-seconds", "0.01"

/* The faulty strategy sits between two sound ones that share its buffers. */
static const char config[] = "{" SUM ", 'cases': [{'strategy': ['scalar', 'simd', 'threads']}, "
                             "{'strategy': 'scalar', 'seed': 1}]}";

static void assert_only_simd_erred(const outcome *ran, const char *cause) {
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_column(ran, "strategy", "scalar simd threads scalar");
    assert_column(ran, "status", "pass error pass pass");
    assert_contains(json_member_text(row_at(ran, 1), "reason"), cause);
    assert_contains(ran->out, "to reproduce");
}

static void a_crash_costs_one_row(void **state) {
    (void)state;
    static const char *const faults[] = {"crash", "crash in planning", "crash in timing"};
    for (int i = 0; i < 3; i++) {
        plant(faults[i]);
        const outcome *ran = RUN_CONFIG(config, BRIEFLY);
        assert_only_simd_erred(ran, "signal 6");
        assert_non_null(json_member(row_at(ran, 0), "time_ns"));
    }
    plant("crash");
    assert_only_simd_erred(RUN_CONFIG(config, "--check-only"), "signal 6");
}

static void a_hang_costs_one_row(void **state) {
    (void)state;
    plant("hang");
    assert_only_simd_erred(RUN_CONFIG(config, "--check-only", "--timeout", "3"), "timed out");
}

static void a_sticky_fault_costs_one_row(void **state) {
    (void)state;
    plant("fault");
    assert_only_simd_erred(RUN_CONFIG(config, BRIEFLY), "device fault: planted illegal address");
    plant("fault in timing");
    assert_only_simd_erred(RUN_CONFIG(config, BRIEFLY), "device fault: planted illegal address");
}

static void a_fault_in_planning_is_not_blamed_on_the_next_to_run(void **state) {
    (void)state;
    plant("fault in planning");
    assert_only_simd_erred(RUN_CONFIG(config, BRIEFLY), "device fault: planted illegal address");
}

static void a_backend_that_cannot_start_costs_its_rows(void **state) {
    (void)state;
    plant("crash at start");
    const outcome *ran = RUN_CONFIG("{" SUM ", 'cases': [{}, {'seed': 1}, {'backend': 'emu32'}]}");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_column(ran, "status", "error error pass");
}

static void a_fault_that_an_emulator_finds_is_a_wrong_answer(void **state) {
    (void)state;
    plant("kernel fault");
    const outcome *ran =
        RUN_CONFIG("{" SUM ", 'cases': [{}, {'backend': 'emu32'}]}", "--check-only");
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "error fail");
    assert_contains(json_member_text(row_at(ran, 1), "reason"), "planted race");
}

static void a_refusal_in_planning_exits_2(void **state) {
    (void)state;
    plant("refusal");
    const outcome *ran = RUN_CONFIG(config, "--check-only");
    assert_exit(ran, EXIT_BAD_INPUT);
    assert_contains(ran->out, "INVALID_VALUE: planted refusal");
}

static void a_peer_sets_no_exit_code(void **state) {
    (void)state;
    const char *with_peer = "{" SUM ", 'strategy': ['cub', 'scalar']}";
    plant("");
    const outcome *ran = RUN_CONFIG(with_peer, BRIEFLY);
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "status", "fail pass");
    plant("peer crash");
    ran = RUN_CONFIG(with_peer, BRIEFLY);
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "status", "error pass");
    assert_true(cJSON_IsTrue(json_member(row_at(ran, 0), "peer")));
}

static void an_interrupt_keeps_the_finished_rows(void **state) {
    (void)state;
    plant("hang");
    pid_t started =
        session_start_config("{" SUM ", 'cases': [{'name': 'finished', 'strategy': 'scalar'}, "
                             "{'strategy': 'simd', 'seed': 1}]}",
                             BRIEFLY, NULL);
    session_await("finished");
    kill(started, SIGINT);
    const outcome *ran = session_finish(started);
    assert_exit(ran, -SIGINT);
    assert_column(ran, "name", "finished");
    assert_true(
        cJSON_IsTrue(json_member(json_member(ran->document, "environment"), "interrupted")));
}

int main(int argc, char **argv) {
    if (argc > 1)
        return (int)program_main(argc, argv);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    char *own = process_own_path();
    session_use_program(own);
    free(own);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_costs_one_row),
        cmocka_unit_test(a_hang_costs_one_row),
        cmocka_unit_test(a_sticky_fault_costs_one_row),
        cmocka_unit_test(a_fault_in_planning_is_not_blamed_on_the_next_to_run),
        cmocka_unit_test(a_backend_that_cannot_start_costs_its_rows),
        cmocka_unit_test(a_fault_that_an_emulator_finds_is_a_wrong_answer),
        cmocka_unit_test(a_refusal_in_planning_exits_2),
        cmocka_unit_test(a_peer_sets_no_exit_code),
        cmocka_unit_test(an_interrupt_keeps_the_finished_rows),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
