#include "run/channel.h"
#include "run/cli/commands.h"

#include <sched.h>
#include <string.h>

/* Under OMP_PROC_BIND, OpenMP binds the first thread to one core as soon as it is loaded, and every
 * worker would inherit that. So the processors given are noted before any library starts. */
static cpu_set_t given_cpus;

static void note_given_cpus(void) {
    sched_getaffinity(0, sizeof given_cpus, &given_cpus);
}

__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) =
    note_given_cpus;

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], WORKER_FLAG) != 0)
        sched_setaffinity(0, sizeof given_cpus, &given_cpus);
    return (int)program_main(argc, argv);
}
