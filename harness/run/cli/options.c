#include "run/cli/options.h"

#include "run/clock.h"
#include "support/memory.h"
#include "support/text.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FOR_RUN = 1, FOR_COMPILE = 2, FOR_BOTH = FOR_RUN | FOR_COMPILE };

/* X(ID, name, value or "", where it applies, help) */
#define OPTIONS(X)                                                                                \
    X(BACKEND, "backend", "B", FOR_RUN, "cuda, hip, cpu, emu32, emu64 or auto, for every case")   \
    X(STRATEGY, "strategy", "S", FOR_BOTH, "auto, all, one of ours or a peer, for every case")    \
    X(FILTER, "filter", "REGEX", FOR_BOTH, "only cases whose name or key matches (POSIX ERE)")    \
    X(CHECK_ONLY, "check-only", "", FOR_RUN, "check, but do not time")                            \
    X(DRY_RUN, "dry-run", "", FOR_BOTH, "list the expanded cases and stop")                       \
    X(OUT, "out", "FILE", FOR_BOTH, "write .json, .csv, .md, .html or .xml (JUnit); repeatable")  \
    X(SAVE_OUTPUTS, "save-outputs", "DIR", FOR_RUN, "write each row's outputs there, as .npy")    \
    X(PRECISION, "precision", "PERCENT", FOR_RUN, "sample until a median is this exact (1)")      \
    X(MAX_SECONDS, "max-seconds", "S", FOR_RUN, "or until a row has been sampled so long (0.25)") \
    X(NO_CEILING, "no-ceiling", "", FOR_RUN, "do not measure the bandwidth and the launch floor") \
    X(TIMEOUT, "timeout", "S", FOR_RUN, "a call this long has hung (60, more for large cases)")   \
    X(TARGET, "target", "T", FOR_COMPILE, "compile: sm_90, gfx90a, gfx1030...; repeatable")       \
    X(HELP, "help", "", FOR_BOTH, "print this help")

typedef enum option_id {
#define OPTION_ID(id, name, value, where, help) OPTION_##id,
    OPTIONS(OPTION_ID)
#undef OPTION_ID
        OPTION_COUNT
} option_id;

static const struct {
    const char *spelling, *value;
    int where;
    const char *help;
} known[] = {
#define OPTION_ENTRY(id, name, value, where, help) {"--" name, value, where, help},
    OPTIONS(OPTION_ENTRY)
#undef OPTION_ENTRY
};

/* What getopt_long gives for a plain word, and for the first option: past every character. */
enum { PLAIN_WORD = 1, FIRST_OPTION_CODE = 256 };

void options_print_help(void) {
    for (int id = 0; id < OPTION_COUNT; id++)
        printf("  %s %-*s %s\n", known[id].spelling, 20 - (int)strlen(known[id].spelling),
               known[id].value, known[id].help);
}

static void append(word_list *list, const char *word) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->words[i], word) == 0)
            return;
    list->words = grow(list->words, list->count, sizeof *list->words);
    list->words[list->count++] = word;
}

static warp_status parse_positive(option_id id, const char *text, double unit, double *value) {
    char *end;
    *value = strtod(text, &end) * unit;
    if (*end || !isfinite(*value) || *value <= 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s takes a positive number, not \"%s\"",
                         known[id].spelling, text);
    return WARP_OK;
}

static warp_status apply(run_options *options, option_id id, const char *value) {
    if (!(known[id].where & (options->compile ? FOR_COMPILE : FOR_RUN)))
        return warp_fail(WARP_INVALID_ARGUMENT, "%s %s the compile command", known[id].spelling,
                         options->compile ? "does not apply to" : "belongs to");
    switch (id) {
    case OPTION_BACKEND:
        options->overrides.backend = value;
        break;
    case OPTION_STRATEGY:
        options->overrides.strategy = value;
        break;
    case OPTION_FILTER:
        options->filter = value;
        break;
    case OPTION_CHECK_ONLY:
        options->testbed.check_only = true;
        break;
    case OPTION_DRY_RUN:
        options->dry_run = true;
        break;
    case OPTION_OUT:
        append(&options->result_paths, value);
        break;
    case OPTION_SAVE_OUTPUTS:
        options->output_directory = value;
        break;
    case OPTION_PRECISION:
        return parse_positive(id, value, 0.01, &options->testbed.limits.precision);
    case OPTION_MAX_SECONDS:
        return parse_positive(id, value, NS_PER_S, &options->testbed.limits.max_ns);
    case OPTION_NO_CEILING:
        options->testbed.no_ceiling = true;
        break;
    case OPTION_TIMEOUT:
        return parse_positive(id, value, 1, &options->timeout_s);
    case OPTION_TARGET:
        append(&options->targets, value);
        break;
    default:
        options->help = true;
    }
    return WARP_OK;
}

static warp_status refuse_option(const char *word) {
    if (optopt >= FIRST_OPTION_CODE) {
        int id = optopt - FIRST_OPTION_CODE;
        return warp_fail(WARP_INVALID_ARGUMENT, "%s takes %s value", known[id].spelling,
                         known[id].value[0] ? "a" : "no");
    }
    if (optopt != 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "unknown option -%c; see --help", optopt);
    const char *spellings[OPTION_COUNT];
    for (int id = 0; id < OPTION_COUNT; id++)
        spellings[id] = known[id].spelling;
    const char *nearest = nearest_spelling(word, spellings, OPTION_COUNT);
    if (nearest)
        return warp_fail(WARP_INVALID_ARGUMENT, "unknown option %s; did you mean %s?", word,
                         nearest);
    return warp_fail(WARP_INVALID_ARGUMENT, "unknown option %s; see --help", word);
}

static warp_status take_config(run_options *options, const char *word) {
    if (options->config_path)
        return warp_fail(WARP_INVALID_ARGUMENT, "one config at a time, but got \"%s\" and \"%s\"",
                         options->config_path, word);
    options->config_path = word;
    return WARP_OK;
}

static warp_status read_words(int argc, char **argv, run_options *options) {
    struct option table[OPTION_COUNT + 1] = {0};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){known[id].spelling + strlen("--"),
                                    known[id].value[0] ? required_argument : no_argument, NULL,
                                    FIRST_OPTION_CODE + id};
    optind = 0;
    opterr = 0;
    /* The "-" keeps argv in its order. */
    for (int code; (code = getopt_long(argc, argv, "-h", table, NULL)) != -1;) {
        if (code == '?')
            return refuse_option(argv[optind - 1]);
        if (code == PLAIN_WORD)
            WARP_TRY(take_config(options, optarg));
        else
            WARP_TRY(apply(options, code == 'h' ? OPTION_HELP : code - FIRST_OPTION_CODE, optarg));
    }
    for (int after_dashes = optind; after_dashes < argc; after_dashes++)
        WARP_TRY(take_config(options, argv[after_dashes]));
    return WARP_OK;
}

warp_status options_parse(int argc, char **argv, run_options *options) {
    *options = (run_options){.argc = argc,
                             .argv = argv,
                             .compile = argc > 1 && strcmp(argv[1], "compile") == 0,
                             .testbed.limits = DEFAULT_SAMPLING_LIMITS};
    WARP_TRY(read_words(argc - options->compile, argv + options->compile, options));
    if (options->help)
        return WARP_OK;
    if (!options->config_path)
        return warp_fail(WARP_INVALID_ARGUMENT, "no config given; see --help");
    if (options->compile && options->targets.count == 0)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "compile needs a --target, such as sm_90 or gfx90a");
    /* Each case is compiled once for each target, whatever backends it names. */
    if (options->compile)
        options->overrides.backend = "auto";
    return WARP_OK;
}

void options_free(run_options *options) {
    free(options->result_paths.words);
    free(options->targets.words);
}
