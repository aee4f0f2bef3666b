/* The command lines of compare, gate and report. */
#ifndef HARNESS_RESULTS_OPTIONS_H
#define HARNESS_RESULTS_OPTIONS_H

#include "results/compare/comparison.h"

typedef struct tool_options {
    const char *const *inputs;
    size_t input_count;
    const char **outputs;
    size_t output_count;
    comparison_rules rules;
    const char *baseline, *backend, *device, *strategy, *filter, *tuning;
    bool allow_code;
} tool_options;

typedef struct tool {
    const char *help;
    const char *const *options; /* those it takes, without dashes; ends with NULL */
    /* Gives the message for EXIT_BAD_INPUT, and for no other code, through warp_fail. */
    exit_code (*run)(const tool_options *options);
} tool;

/* Parses the command line, answers --help, runs the tool and reports bad input. */
exit_code tool_main(const tool *command, int argc, char **argv);
/* `return tool_refuse("...")` from a tool's `run`. */
exit_code tool_refuse(const char *message);

#endif
