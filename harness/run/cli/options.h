/* The command line of a run, `compile` and `tune`. */
#ifndef HARNESS_OPTIONS_H
#define HARNESS_OPTIONS_H

#include "run/testbed.h"

typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

enum { MAX_DEVICE_NUMBER = 255 };

/* Which GPUs; with neither, the first. */
typedef struct device_choice {
    bool all;
    int numbers[MAX_DEVICE_NUMBER + 1]; /* distinct */
    int count;
} device_choice;

typedef struct run_options {
    int argc; /* the whole command line, for the workers to read again */
    char **argv;

    bool compile, tune; /* those commands */
    bool help, dry_run;
    const char *config_path;
    case_overrides overrides;
    const char *filter;              /* NULL: every case */
    const char *output_directory;    /* NULL: outputs are not saved */
    const char *tuning_path;         /* NULL: `auto` is untuned */
    word_list result_paths, targets; /* tune has one path, its tuning file */
    size_t search_budget;
    testbed_options testbed;
    const char *device_text;
    device_choice devices;
    bool every_rank;
    double slow_share; /* 0: a slow device is pointed out, but sets no exit code */
    double timeout_s;  /* 0: from the size of each case */
} run_options;

/* argv[0] is passed over. Free the options after a failure too. */
warp_status options_parse(int argc, char **argv, run_options *options);
/* config_parse, as the command line would have it. */
warp_status options_parse_config(const run_options *options, const char *text, case_list **cases);
bool options_sweep_devices(const run_options *options);
void options_free(run_options *options);
void options_print_help(void);

#endif
