#include "run/channel.h"
#include "run/cli/commands.h"
#include "support/terminal.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

/* Under OMP_PROC_BIND, OpenMP binds the first thread to one core as soon as it is loaded, and every
 * worker would inherit that. So the processors given are noted before any library starts. */
static cpu_set_t given_cpus;

static void note_given_cpus(void) {
    sched_getaffinity(0, sizeof given_cpus, &given_cpus);
}

__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) =
    note_given_cpus;

/* To a full disk, say. A reader that leaves early, such as `head`, is no error. */
static bool lost_output(void) {
    bool failed = fflush(stdout) != 0 || ferror(stdout);
    return failed && lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], WORKER_FLAG) != 0)
        sched_setaffinity(0, sizeof given_cpus, &given_cpus);
    exit_code outcome = program_main(argc, argv);
    if (lost_output()) {
        terminal_message("cannot write to standard output");
        outcome = exit_code_merge(outcome, EXIT_COULD_NOT_RUN);
    }
    return (int)outcome;
}
