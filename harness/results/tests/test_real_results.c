/* compare and gate on what the real program makes. Nothing here depends on a time. */
#include "results/tests/commands.h"
#include "support/memory.h"
#include "support/process.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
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

int main(void) {
    char *own_path = process_own_path();
    program = text_format("%s/../reduce-bench", dirname(own_path));
    free(own_path);
    const struct CMUnitTest tests[] = {
        scratch_test(the_two_warp_widths_agree),
        scratch_test(a_gate_on_an_emulator_sees_traffic_and_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
