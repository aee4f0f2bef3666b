#include "run/cli/options.h"

#include "run/clock.h"
#include "run/tune/search.h"
#include "support/memory.h"
#include "support/text.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    FOR_RUN = 1,
    FOR_COMPILE = 2,
    FOR_TUNE = 4,
    FOR_TIMED = FOR_RUN | FOR_TUNE,
    FOR_PLANNED = FOR_RUN | FOR_COMPILE,
    FOR_ALL = FOR_RUN | FOR_COMPILE | FOR_TUNE
};

/* X(ID, name, value or "", where it applies, help) */
#define OPTIONS(X)                                                                                \
    X(BACKEND, "backend", "B", FOR_TIMED, "cuda, hip, cpu, emu32, emu64 or auto, for every case") \
    X(DEVICE, "device", "N", FOR_TIMED, "the GPU to use (0), several such as 0,2, or all")        \
    X(EVERY_RANK, "every-rank", "", FOR_RUN, "under mpirun, run every case on every rank")        \
    X(SLOW_LIMIT, "slow-limit", "PERCENT", FOR_RUN,                                               \
      "exit 4 if a device is so much slower than its like")                                       \
    X(STRATEGY, "strategy", "S", FOR_PLANNED, "auto, all, one of ours or a peer, for every case") \
    X(TUNING, "tuning", "FILE", FOR_PLANNED, "let auto use the winners that tune wrote there")    \
    X(FILTER, "filter", "REGEX", FOR_ALL, "only cases whose name or key matches (POSIX ERE)")     \
    X(ALLOW_CODE, "allow-code", "", FOR_ALL, "let the config run its own ops and kernels")        \
    X(CHECK_ONLY, "check-only", "", FOR_RUN, "check, but do not time")                            \
    X(DRY_RUN, "dry-run", "", FOR_ALL, "list the expanded cases; write no file")                  \
    X(OUT, "out", "FILE", FOR_ALL, "write .json, .csv, .md, .html or .xml (JUnit); repeatable")   \
    X(SAVE_OUTPUTS, "save-outputs", "DIR", FOR_RUN, "write each row's outputs there, as .npy")    \
    X(PRECISION, "precision", "PERCENT", FOR_TIMED, "sample until a median is this exact (1)")    \
    X(MAX_SECONDS, "max-seconds", "S", FOR_TIMED,                                                 \
      "or until a row has been sampled so long (0.25)")                                           \
    X(NO_CEILING, "no-ceiling", "", FOR_RUN, "do not measure the bandwidth and the launch floor") \
    X(TIMEOUT, "timeout", "S", FOR_TIMED, "a call this long has hung (60, more for large cases)") \
    X(TARGET, "target", "T", FOR_COMPILE, "compile: sm_90, gfx90a, gfx1030...; repeatable")       \
    X(CANDIDATES, "candidates", "N", FOR_TUNE, "tune: the most to try for each case (48)")        \
    X(HELP, "help", "", FOR_ALL, "print this help")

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
        printf("  %s %-*s %s\n", known[id].spelling, 21 - (int)strlen(known[id].spelling),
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

static warp_status parse_budget(const char *text, size_t *budget) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > MAX_SEARCH_BUDGET)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s takes a whole number from 1 to %d, not \"%s\"",
                         known[OPTION_CANDIDATES].spelling, MAX_SEARCH_BUDGET, text);
    *budget = (size_t)count;
    return WARP_OK;
}

static warp_status parse_devices(const char *text, device_choice *choice) {
    *choice = (device_choice){.all = strcasecmp(text, "all") == 0};
    bool is_taken[MAX_DEVICE_NUMBER + 1] = {false};
    char *end = NULL;
    for (const char *at = text; !choice->all && (!end || *end); at = end + 1) {
        long number = strtol(at, &end, 10);
        if (end == at || (*end && *end != ',') || number < 0 || number > MAX_DEVICE_NUMBER ||
            is_taken[number])
            return warp_fail(WARP_INVALID_ARGUMENT,
                             "%s takes all, or different numbers from 0 to %d such as 0,2; not "
                             "\"%s\"",
                             known[OPTION_DEVICE].spelling, MAX_DEVICE_NUMBER, text);
        is_taken[number] = true;
        choice->numbers[choice->count++] = (int)number;
    }
    return WARP_OK;
}

static warp_status check_applies(const run_options *options, option_id id) {
    int command = options->compile ? FOR_COMPILE : options->tune ? FOR_TUNE : FOR_RUN;
    if (known[id].where & command)
        return WARP_OK;
    int named = command == FOR_RUN ? known[id].where : command;
    return warp_fail(WARP_INVALID_ARGUMENT, "%s %s the %s command", known[id].spelling,
                     command == FOR_RUN ? "belongs to" : "does not apply to",
                     named == FOR_COMPILE ? "compile" : "tune");
}

/* Keeping the last of two would quietly drop what the first one selects. */
static warp_status set_once(option_id id, const char **setting, const char *value) {
    if (*setting && strcmp(*setting, value) != 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s is given twice, as \"%s\" and \"%s\"",
                         known[id].spelling, *setting, value);
    *setting = value;
    return WARP_OK;
}

static warp_status apply(run_options *options, option_id id, const char *value) {
    WARP_TRY(check_applies(options, id));
    switch (id) {
    case OPTION_BACKEND:
        return set_once(id, &options->overrides.backend, value);
    case OPTION_DEVICE:
        WARP_TRY(set_once(id, &options->device_text, value));
        return parse_devices(value, &options->devices);
    case OPTION_EVERY_RANK:
        options->every_rank = true;
        break;
    case OPTION_SLOW_LIMIT:
        return parse_positive(id, value, 0.01, &options->slow_share);
    case OPTION_STRATEGY:
        return set_once(id, &options->overrides.strategy, value);
    case OPTION_TUNING:
        return set_once(id, &options->tuning_path, value);
    case OPTION_CANDIDATES:
        return parse_budget(value, &options->search_budget);
    case OPTION_FILTER:
        return set_once(id, &options->filter, value);
    case OPTION_ALLOW_CODE:
        options->overrides.allow_code = true;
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

bool options_sweep_devices(const run_options *options) {
    return options->devices.all || options->devices.count > 1;
}

warp_status options_parse(int argc, char **argv, run_options *options) {
    *options = (run_options){.argc = argc,
                             .argv = argv,
                             .compile = argc > 1 && strcmp(argv[1], "compile") == 0,
                             .tune = argc > 1 && strcmp(argv[1], "tune") == 0,
                             .search_budget = DEFAULT_SEARCH_BUDGET,
                             .testbed.limits = DEFAULT_SAMPLING_LIMITS};
    int command_words = options->compile || options->tune;
    WARP_TRY(read_words(argc - command_words, argv + command_words, options));
    if (options->help)
        return WARP_OK;
    if (!options->config_path)
        return warp_fail(WARP_INVALID_ARGUMENT, "no config given; see --help");
    if (options->slow_share > 0 && !options->every_rank && !options_sweep_devices(options))
        return warp_fail(
            WARP_INVALID_ARGUMENT,
            "--slow-limit compares devices: it needs --every-rank, or several --device");
    if (options->compile && options->targets.count == 0)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "compile needs a --target, such as sm_90 or gfx90a");
    /* Each case is compiled once for each target, whatever backends it names. */
    if (options->compile)
        options->overrides.backend = "auto";
    if (!options->tune)
        return WARP_OK;
    if (!options->dry_run && (options->result_paths.count != 1 || !*options->result_paths.words[0]))
        return warp_fail(WARP_INVALID_ARGUMENT, "tune needs one --out, the tuning file to write");
    options->overrides.strategy = "auto";
    options->testbed.no_ceiling = true;
    return WARP_OK;
}

/* Tuning chooses the constants itself, so the cases of a sweep over them become one. */
static void drop_constants(case_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bench_case bench = list->cases[i];
        bench.constant_count = 0;
        const bench_case *last = kept ? &list->cases[kept - 1] : NULL;
        if (!last || strcmp(last->key, bench.key) != 0 || strcmp(last->name, bench.name) != 0 ||
            strcmp(last->backend, bench.backend) != 0)
            list->cases[kept++] = bench;
    }
    list->count = kept;
}

warp_status options_parse_config(const run_options *options, const char *text, case_list **cases) {
    WARP_TRY(config_parse(options->config_path, text, options->overrides, cases));
    if (options->tune)
        drop_constants(*cases);
    return WARP_OK;
}

void options_free(run_options *options) {
    free(options->result_paths.words);
    free(options->targets.words);
}
