/* A user's kernel as a shared library, built here from the public headers alone. */
#include "run/tests/session.h"

#include "results/results.h"

#include <sys/resource.h>

extern const warp_file library_files[];
extern const size_t library_files_count;

#define INCLUDES "-I harness/peers/include -I reduce/include -I warp/include"
#define BUILD "cc -O2 -shared -fPIC " INCLUDES
#define EXAMPLES "examples/own-kernel/"
#define FAULTY                                                                                 \
    "'kernels': {'mine': {'library': 'libfaulty.so'}}, 'op': 'sum', 'dtype': 'i32', 'shape': " \
    "[100], 'backend': 'cpu', 'strategy': 'mine'"
#define BRIEFLY "--allow-code", "--no-ceiling", "--max-seconds", "0.01"

static int unpack(void **state) {
    int failure = scratch_enter(state);
    session_unpack(library_files, library_files_count);
    return failure ||
           session_shell(BUILD " harness/run/tests/kernels/faulty_library.c -o libfaulty.so")->code;
}

static void the_cpu_example_is_checked_and_timed_beside_ours(void **state) {
    (void)state;
    assert_exit(session_shell(BUILD " -Wall -Wextra -Werror " EXAMPLES "cpu_sum.c -o " EXAMPLES
                                    "libcpu_sum.so"),
                0);
    const outcome *ran =
        RUN("examples/own-kernel/cpu.json", BRIEFLY, "--filter", "1000]", "--out", "results.json");
    assert_exit(ran, EXIT_RIGHT);
    assert_column(ran, "strategy", "auto loop");
    assert_column(ran, "status", "pass pass");
    assert_non_null(json_member(row_at(ran, 1), "time_ns"));
}

/* Without a card, the example must still build and load, and decline the cpu. */
static void the_cuda_example_builds_and_runs(void **state) {
    (void)state;
    if (session_shell("command -v nvcc")->code != 0)
        skip();
    assert_exit(session_shell("nvcc -shared -Xcompiler -fPIC " INCLUDES " " EXAMPLES
                              "cuda_sum.cu -o " EXAMPLES "libcuda_sum.so"),
                0);
    const outcome *ran = RUN("examples/own-kernel/cuda.json", BRIEFLY, "--strategy", "slices",
                             "--backend", "auto", "--filter", "1000]", "--out", "results.json");
    if (strcmp(json_member_text(row_at(ran, 0), "backend"), "cuda") == 0)
        assert_column(ran, "status", "pass pass pass");
    else
        assert_contains(json_member_text(row_at(ran, 0), "reason"), "runs on cuda");
}

static void a_wrong_or_remembered_answer_sets_the_exit_code(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG("{" FAULTY ", 'constants': {'fault': [0, 1, 2]}}", BRIEFLY,
                                    "--save-outputs", "saved");
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "pass fail fail");
    assert_contains(json_member_text(row_at(ran, 2), "reason"), "remembered");
    assert_string_equal(json_member(row_at(ran, 0), "output_files")->child->valuestring,
                        "saved/0000-cpu-kernel-sum.npy");
}

static void a_crash_or_hang_is_an_error_and_the_run_goes_on(void **state) {
    (void)state;
    const outcome *ran = RUN_CONFIG("{" FAULTY ", 'constants': {'fault': [3, 4, 5, 6, 7, 0]}}",
                                    "--allow-code", "--check-only", "--timeout", "3");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_column(ran, "status", "error error error error error pass");
    assert_contains(json_member_text(row_at(ran, 0), "reason"), "signal 6");
    assert_contains(json_member_text(row_at(ran, 1), "reason"), "timed out");
    assert_contains(json_member_text(row_at(ran, 2), "reason"), "mine gave no reason");
    assert_contains(json_member_text(row_at(ran, 3), "reason"), "extra_chain is negative");
    assert_contains(json_member_text(row_at(ran, 4), "reason"), "no progress for 3 s");
}

/* Older compilers link in code that makes the whole process flush subnormals. */
static void a_library_built_with_fast_math_leaves_other_rows_alone(void **state) {
    (void)state;
    assert_exit(session_shell(BUILD " -ffast-math harness/run/tests/kernels/faulty_library.c -o "
                                    "libfast.so"),
                0);
    const outcome *ran = RUN_CONFIG(
        "{'kernels': {'fast': {'library': 'libfast.so'}}, 'op': 'sum', 'shape': [100], 'backend': "
        "'cpu', 'cases': [{'strategy': 'fast', 'dtype': 'i32'}, {'dtype': ['f32', 'f64'], 'data': "
        "'special'}]}",
        BRIEFLY);
    assert_column(ran, "status", "pass pass pass");
}

/* Were the mode left as the library set it, the oracle would read these inputs as zeros too. */
static void a_library_that_flushes_subnormals_fails(void **state) {
    (void)state;
#ifndef __x86_64__
    skip();
#endif
    assert_exit(session_shell("sed 's/(void)stream;/__builtin_ia32_ldmxcsr(0x9fc0);/' " EXAMPLES
                              "cpu_sum.c | " BUILD " -x c - -o libflush.so"),
                0);
    const outcome *ran = RUN_CONFIG(
        "{'kernels': {'flush': {'library': 'libflush.so'}}, 'op': 'sum', 'shape': [1000], "
        "'backend': 'cpu', 'data': {'values': [1e-40]}, 'strategy': ['flush', 'auto']}",
        BRIEFLY);
    assert_column(ran, "status", "fail pass");
}

static void a_library_without_the_interface_is_an_error(void **state) {
    (void)state;
    assert_exit(session_shell("echo 'int other;' | " BUILD " -x c - -o libother.so"), 0);
    const outcome *ran =
        RUN_CONFIG("{'kernels': {'other': {'library': 'libother.so'}}, 'op': 'sum', "
                   "'shape': [9], 'backend': 'cpu', 'strategy': 'other'}",
                   "--allow-code", "--check-only");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_column(ran, "status", "error");
    assert_contains(ran->out, "undefined symbol: reduce_bench_peer");
}

int main(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_example_is_checked_and_timed_beside_ours),
        cmocka_unit_test(the_cuda_example_builds_and_runs),
        cmocka_unit_test(a_wrong_or_remembered_answer_sets_the_exit_code),
        cmocka_unit_test(a_crash_or_hang_is_an_error_and_the_run_goes_on),
        cmocka_unit_test(a_library_built_with_fast_math_leaves_other_rows_alone),
        cmocka_unit_test(a_library_that_flushes_subnormals_fails),
        cmocka_unit_test(a_library_without_the_interface_is_an_error),
    };
    return cmocka_run_group_tests(tests, unpack, scratch_leave);
}
