/* Local ranks under Open MPI's mpirun. */
#include "run/tests/planted_cards.h"

#include "run/cluster/mpi_calls.h"
#include "run/modules.h"
#include "run/topology.h"
#include "support/memory.h"

#include <stdlib.h>
#include <unistd.h>

#define SUMS "'op': 'sum', 'shape': [1000], 'strategy': 'scalar'"

/* Open MPI leaks, and its ranks must talk within this host alone. */
#define MPIRUN                                                                                   \
    "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe --host localhost:8 " \
    "--bind-to none --mca btl self,vader --mca pml ob1 --mca oob_tcp_if_include lo "

static void require_mpi(void) {
    char *module = module_path(MPI_MODULE);
    bool is_built = access(module, F_OK) == 0;
    free(module);
    if (!is_built || !strstr(session_shell("mpirun --version")->out, "Open"))
        skip();
}

/* The config comes through a pipe, which rank 0 alone can read. */
static const outcome *mpirun(int ranks, const char *fault, const char *config,
                             const char *options) {
    require_mpi();
    plant(fault);
    scratch_write("config.json", "%s", config);
    char *command = text_format(MPIRUN "-n %d reduce-bench /dev/stdin --no-ceiling --out "
                                       "results.json %s < config.json",
                                ranks, options);
    const outcome *ran = session_shell(command);
    free(command);
    return ran;
}

static void assert_numbers(const outcome *ran, const char *field, const char *expected) {
    char *joined = NULL;
    for (const cJSON *row = row_at(ran, 0); row; row = row->next)
        text_append(&joined, " ", "%g", json_member_number(row, field));
    assert_string_equal(joined, expected);
    free(joined);
}

static void ranks_share_the_cases_and_write_what_one_process_would(void **state) {
    (void)state;
    const outcome *ran = mpirun(2, "",
                                "{'op': 'sum', 'shape': [1000], 'seed': [1, 2, 3], "
                                "'backend': ['cpu', 'emu64']}",
                                "--out together.json");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "backend", "cpu cpu cpu emu64 emu64 emu64");
    assert_numbers(ran, "rank", "0 1 0 0 1 0");
    assert_int_equal(count_occurrences(ran->out, "6 passed"), 1);
    assert_int_equal(
        cJSON_GetArraySize(json_member(json_member(row_at(ran, 1), "time_ns"), "samples")), 600);
    if (topology_usable_threads() > 1)
        assert_string_not_equal(json_member_text(device_at(ran, 0), "bound_cpus"),
                                json_member_text(device_at(ran, 2), "bound_cpus"));
    ran = session_shell("reduce-bench config.json --check-only --out alone.json && "
                        "reduce-bench compare alone.json together.json");
    assert_exit(ran, EXIT_RIGHT);
    assert_lacks(ran->out, "only in");
}

static void each_rank_has_its_own_card_and_some_may_have_no_case(void **state) {
    (void)state;
    const outcome *ran = mpirun(4, "", "{" SUMS ", 'seed': [1, 2]}", "--device 2,1");
    assert_exit(ran, EXIT_RIGHT);
    assert_numbers(ran, "rank", "0 1");
    assert_numbers(ran, "device_index", "2 1");
    assert_lacks(ran->err, "one card");
    assert_contains(mpirun(2, "", "{" SUMS ", 'seed': [1, 2]}", "--device 1")->err, "are one card");
}

static void a_wrong_rank_is_pointed_out(void **state) {
    (void)state;
    const outcome *ran =
        mpirun(3, "wrong@1", "{'op': 'sum', 'shape': [1000], 'backend': 'emu32'}", "--every-rank");
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "pass fail pass");
    assert_standings(ran, "ok wrong ok");
    assert_contains(json_member_text(row_at(ran, 1), "replica"), "rank 1 on ");
}

static void a_slow_rank_is_pointed_out(void **state) {
    (void)state;
    const outcome *ran = mpirun(3, "slow@0", "{" SUMS "}", "--every-rank --slow-limit 20");
    assert_exit(ran, EXIT_SLOWER);
    assert_numbers(ran, "device_index", "0 1 2");
    assert_standings(ran, "slow ok ok");
}

static void a_rank_without_its_gpu_is_pointed_out(void **state) {
    (void)state;
    const outcome *ran = mpirun(2, "no gpu@1", "{" SUMS "}", "--every-rank");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_contains(ran->err, "this rank found no GPU");
}

#define FOUR_CASES "{" SUMS ", 'backend': 'cpu', 'cases': [{'seed': [1, 2, 3, 4]}]}"

static void a_rank_that_dies_costs_only_unfinished_rows(void **state) {
    (void)state;
    const outcome *ran = mpirun(2, "killed@1", FOUR_CASES, "");
    assert_int_not_equal(ran->code, EXIT_RIGHT);
    assert_contains(ran->err, "rank 1 had not finished");
    assert_true(json_member(json_member(ran->document, "environment"), "interrupted"));
    assert_int_equal(json_member_number(row_at(ran, 0), "rank"), 0);
    assert_int_equal(json_member_number(row_at(ran, 1), "rank"), 1);
}

static void a_rank_that_falls_silent_leaves_errors(void **state) {
    (void)state;
    const outcome *ran = mpirun(2, "stopped@1", FOUR_CASES, "--timeout 3");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_column(ran, "status", "pass pass pass error");
    assert_contains(json_member_text(row_at(ran, 3), "reason"), "rank 1 was silent");
}

static void bad_input_is_refused_once(void **state) {
    (void)state;
    const outcome *ran = mpirun(3, "", "{'op': 'summ', 'shape': [9]}", "");
    assert_exit(ran, EXIT_BAD_INPUT);
    assert_int_equal(count_occurrences(ran->err, "reduce-bench: "), 1);
}

static void copies_that_cannot_work_together_refuse(void **state) {
    (void)state;
    plant("no mpi@0");
    scratch_write("config.json", "{" SUMS ", 'backend': 'cpu'}");
#define AS_RANK "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2 "
#define CHECK "reduce-bench config.json --check-only --out results.json"
    const outcome *ran = session_shell(AS_RANK CHECK);
    assert_exit(ran, EXIT_BAD_INPUT);
    assert_contains(ran->err, "this build has no MPI");
    assert_null(ran->document);
    assert_exit(session_shell(AS_RANK "REDUCE_BENCH_NO_MPI=1 " CHECK), EXIT_RIGHT);
    ran = session_shell(AS_RANK "reduce-bench gate config.json --baseline config.json");
    assert_exit(ran, EXIT_BAD_INPUT);
    assert_contains(ran->err, "not shared among ranks");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_share_the_cases_and_write_what_one_process_would),
        cmocka_unit_test(each_rank_has_its_own_card_and_some_may_have_no_case),
        cmocka_unit_test(a_wrong_rank_is_pointed_out),
        cmocka_unit_test(a_slow_rank_is_pointed_out),
        cmocka_unit_test(a_rank_without_its_gpu_is_pointed_out),
        cmocka_unit_test(a_rank_that_dies_costs_only_unfinished_rows),
        cmocka_unit_test(a_rank_that_falls_silent_leaves_errors),
        cmocka_unit_test(bad_input_is_refused_once),
        cmocka_unit_test(copies_that_cannot_work_together_refuse),
    };
    return planted_cards_main(argc, argv, tests, COUNT_OF(tests));
}
