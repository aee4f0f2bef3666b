#include "run/cli/commands.h"

#include "run/channel.h"
#include "run/cli/options.h"
#include "run/cluster/launcher.h"
#include "run/supervisor/census.h"
#include "run/supervisor/supervisor.h"
#include "run/worker/worker.h"
#include "support/memory.h"
#include "support/terminal.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Checks and times reductions on CUDA, HIP, the CPU and two GPU emulators.\n"
    "\n"
    "  reduce-bench CONFIG [OPTIONS]            check and time every case of a JSON config\n"
    "  reduce-bench compile CONFIG --target T   registers, shared memory and spills; needs no GPU\n"
    "  reduce-bench tune CONFIG --out F         search for faster choices than auto's, for "
    "--tuning\n"
    "  reduce-bench compare A.json B.json       answers and speed of two result files\n"
    "  reduce-bench gate CONFIG --baseline OLD  fail if this build is slower\n"
    "  reduce-bench report RESULTS... --out F   one report from result files\n"
    "  reduce-bench devices                     devices, their capabilities, and the host\n"
    "  reduce-bench list                        ops, types, strategies and constants\n"
    "  reduce-bench --version\n"
    "\n"
    "The smallest config is {\"op\": \"sum\", \"shape\": [1000000]}. compare, gate and report have "
    "a\n"
    "--help of their own. Options of a run, with their defaults:\n"
    "\n";
static const char exit_codes[] = "\n"
                                 "Exit codes: 0 all right, 1 a wrong answer, 2 bad input, 3 could "
                                 "not run, 4 slower, 5 too noisy.\n";

static void print_help(void) {
    fputs(usage, stdout);
    options_print_help();
    fputs(exit_codes, stdout);
}

static void print_version(void) {
    printf("reduce-bench %s\n", reduce_version());
}

/* A command has one of the two functions. With neither, it is a kind of run. */
static const struct {
    const char *name;
    exit_code (*with_arguments)(int argc, char **argv);
    void (*print)(void);
} commands[] = {
    {"compare", command_compare, NULL},
    {"gate", command_gate, NULL},
    {"report", command_report, NULL},
    {"compile", NULL, NULL},
    {"tune", NULL, NULL},
    {"devices", NULL, print_devices},
    {"list", NULL, print_catalogue},
    {"help", NULL, print_help},
    {"--version", NULL, print_version},
};

/* A first word that is no file may be a misspelt command. */
static const char *command_meant_by(const char *word) {
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i].name;
    const char *nearest = strcmp(word, "run") == 0 ? "reduce-bench CONFIG"
                                                   : nearest_spelling(word, names, COUNT_OF(names));
    bool is_other = word[0] == '-' || access(word, F_OK) == 0;
    return nearest && strcmp(nearest, word) != 0 && !is_other ? nearest : NULL;
}

static exit_code run_config(int argc, char **argv) {
    const char *meant = argc > 1 ? command_meant_by(argv[1]) : NULL;
    if (meant) {
        terminal_message("\"%s\" is neither a file nor a command; did you mean %s?", argv[1],
                         meant);
        return EXIT_BAD_INPUT;
    }
    run_options options;
    exit_code outcome = EXIT_RIGHT;
    if (options_parse(argc, argv, &options) != WARP_OK) {
        terminal_message("%s", warp_error_message());
        outcome = EXIT_BAD_INPUT;
    } else if (options.help) {
        print_help();
    } else {
        outcome = supervise(&options);
    }
    options_free(&options);
    return outcome;
}

static exit_code print_only(void (*print)(void), int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--help") != 0) {
        terminal_message("%s takes no arguments, but got \"%s\"", argv[0], argv[1]);
        return EXIT_BAD_INPUT;
    }
    (argc > 1 ? print_help : print)();
    return EXIT_RIGHT;
}

static exit_code run_alone(exit_code (*command)(int argc, char **argv), int argc, char **argv) {
    if (launcher_rank_count() <= 1)
        return command(argc, argv);
    launcher_refuse("this command is not shared among ranks");
    terminal_message("%s", warp_error_message());
    return EXIT_BAD_INPUT;
}

exit_code program_main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], WORKER_FLAG) == 0)
        return worker_main(argc - 2, argv + 2);
    if (argc > 2 && strcmp(argv[1], CENSUS_FLAG) == 0)
        census_main(argv[2]);
    for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) != 0)
            continue;
        if (commands[i].with_arguments)
            return run_alone(commands[i].with_arguments, argc - 1, argv + 1);
        if (commands[i].print)
            return print_only(commands[i].print, argc - 1, argv + 1);
    }
    return run_config(argc, argv);
}
