/* The command line of a run, and of `compile`. */
#ifndef HARNESS_OPTIONS_H
#define HARNESS_OPTIONS_H

#include "run/testbed.h"

typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

typedef struct run_options {
    int argc; /* the whole command line, for the workers to read again */
    char **argv;

    bool compile; /* the `compile` command */
    bool help, dry_run;
    const char *config_path;
    case_overrides overrides;
    const char *filter;           /* NULL: every case */
    const char *output_directory; /* NULL: outputs are not saved */
    word_list result_paths, targets;
    testbed_options testbed;
    double timeout_s; /* 0: from the size of each case */
} run_options;

/* argv[0] is passed over. Free the options after a failure too. */
warp_status options_parse(int argc, char **argv, run_options *options);
void options_free(run_options *options);
void options_print_help(void);

#endif
