/* compare and gate on what the real program makes. Nothing here depends on a time. */
#include "results/tests/commands.h"
#include "support/memory.h"
#include "support/process.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *program;

static int run_program(const char *const *arguments) {
    redirection output = {creat("stdout", 0600), STDOUT_FILENO};
    pid_t child;
    assert_int_equal(process_start(arguments, &output, 1, &child), WARP_OK);
    close(output.parent);
    return process_wait(child);
}

#define RUN(...) run_program((const char *[]){program, __VA_ARGS__, NULL})

static void write_config(const char *path, const char *settings) {
    scratch_write(path, "{'op': ['sum', 'argmax'], 'shape': [8, 1000], 'axes': [1]%s}", settings);
}

static void the_two_warp_widths_agree(void **state) {
    (void)state;
    write_config("c.json", "");
    assert_int_equal(RUN("c.json", "--backend", "emu32", "--out", "32.json"), EXIT_RIGHT);
    assert_int_equal(RUN("c.json", "--backend", "emu64", "--out", "64.json"), EXIT_RIGHT);
    assert_int_equal(RUN("compare", "32.json", "64.json"), EXIT_RIGHT);
    assert_int_equal(count_occurrences(scratch_read("stdout"), "agree"), 2);

    assert_int_equal(RUN("gate", "c.json", "--baseline", "32.json", "--backend", "emu32"),
                     EXIT_RIGHT);
    assert_int_equal(RUN("gate", "c.json", "--baseline", "32.json", "--backend", "emu64"),
                     EXIT_COULD_NOT_RUN);
    assert_int_equal(RUN("gate", "c.json", "--baseline", program, "--backend", "emu32"),
                     EXIT_RIGHT);
}

/* Under serial, neighbouring threads read different rows, so each load touches a sector of its own.
 */
static void a_gate_on_an_emulator_sees_traffic_and_answers(void **state) {
    (void)state;
    write_config("old.json", ", 'backend': 'emu32'");
    write_config("serial.json", ", 'backend': 'emu32', 'strategy': 'serial'");
    assert_int_equal(RUN("gate", "serial.json", "--baseline", "old.json", "--pair", "auto:serial"),
                     EXIT_SLOWER);
    assert_printed("memory traffic");
    write_config("wrong.json", ", 'backend': 'emu32', 'expect': [999]");
    assert_int_equal(RUN("gate", "wrong.json", "--baseline", "old.json"), EXIT_WRONG);
}

static void reproducible_hashes_agree_between_the_cpu_and_an_emulator(void **state) {
    (void)state;
    scratch_write(
        "c.json",
        "{'op': 'sum', 'shape': [1025], 'data': 'wide', 'reproducible': true, 'strategy': 'all'}");
    assert_int_equal(RUN("c.json", "--backend", "cpu", "--check-only", "--out", "a.json"),
                     EXIT_RIGHT);
    assert_int_equal(RUN("c.json", "--backend", "emu64", "--out", "b.json"), EXIT_RIGHT);
    assert_int_equal(RUN("compare", "a.json", "b.json"), EXIT_RIGHT);

    const char *text = scratch_read("b.json"), *hash = strstr(text, "output_hash\":\"");
    assert_non_null(hash);
    hash += strlen("output_hash\":\"");
    scratch_write("b.json", "%.*s0%s", (int)(hash - text), text, hash);
    assert_int_equal(RUN("compare", "a.json", "b.json"), EXIT_WRONG);
    assert_printed("reproducible outputs differ");
}

/* A config and its kernel, in which one thread sums the input `passes` times and keeps the last. */
static void write_own_kernel(const char *folder, int passes) {
    assert_int_equal(mkdir(folder, 0700), 0);
    assert_int_equal(chdir(folder), 0);
    scratch_write("c.json", "{'op': 'sum', 'shape': [32], 'backend': 'emu32', 'strategy': 'mine', "
                            "'kernels': {'mine': {'source': 'k.c'}}}");
    scratch_write("k.c",
                  "#ifdef PLANNING\n"
                  "const char *plan_kernel(const kernel_problem *problem, kernel_plan *plan) {\n"
                  "    plan->launches[0] = (kernel_launch){'total', .blocks = 1, .threads = 32};\n"
                  "    return NULL;\n"
                  "}\n"
                  "#else\n"
                  "WARP_KERNEL(total, 32, kernel_params, params) {\n"
                  "    for (int pass = 0; pass < %d && warp_thread_index() == 0; pass++) {\n"
                  "        float sum = 0;\n"
                  "        for (int i = 0; i < 32; i++)\n"
                  "            sum += warp_load_readonly(params.input + i);\n"
                  "        params.output[0] = sum;\n"
                  "    }\n"
                  "}\n"
                  "#endif\n",
                  passes);
    assert_int_equal(chdir(".."), 0);
}

static void an_older_config_runs_its_own_kernel(void **state) {
    (void)state;
    write_own_kernel("old", 1);
    write_own_kernel("new", 2);
    assert_int_equal(RUN("gate", "new/c.json", "--baseline", "old/c.json"), EXIT_BAD_INPUT);
    assert_int_equal(RUN("gate", "new/c.json", "--baseline", "old/c.json", "--allow-code"),
                     EXIT_SLOWER);
    assert_printed("memory traffic");
    assert_int_equal(RUN("gate", "old/c.json", "--baseline", "new/c.json", "--allow-code"),
                     EXIT_RIGHT);
}

int main(void) {
    char *own_path = process_own_path();
    program = text_format("%s/../reduce-bench", dirname(own_path));
    free(own_path);
    const struct CMUnitTest tests[] = {
        scratch_test(the_two_warp_widths_agree),
        scratch_test(a_gate_on_an_emulator_sees_traffic_and_answers),
        scratch_test(reproducible_hashes_agree_between_the_cpu_and_an_emulator),
        scratch_test(an_older_config_runs_its_own_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
