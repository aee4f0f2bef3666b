#include "results/options.h"

#include "support/memory.h"
#include "support/terminal.h"
#include "support/text.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double DEFAULT_THRESHOLD = 0.05;

exit_code tool_refuse(const char *message) {
    warp_fail(WARP_INVALID_ARGUMENT, "%s", message);
    return EXIT_BAD_INPUT;
}

static warp_status read_threshold(const char *text, comparison_rules *rules) {
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "--threshold takes a percentage of 0 or more, such as 5, not \"%s\"",
                         text);
    rules->threshold = percent / 100;
    return WARP_OK;
}

static warp_status read_pair(char *text, comparison_rules *rules) {
    char *colon = strchr(text, ':');
    if (rules->strategy_a)
        return warp_fail(WARP_INVALID_ARGUMENT, "--pair can be given only once");
    if (!colon || colon == text || !colon[1])
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "--pair takes two strategies, such as auto:torch, not \"%s\"", text);
    *colon = '\0';
    rules->strategy_a = text;
    rules->strategy_b = colon + 1;
    return WARP_OK;
}

static bool is_flag(const char *name) {
    return strcmp(name, "allow-code") == 0;
}

static warp_status set_option(tool_options *options, const char *name, char *value) {
    if (strcmp(name, "threshold") == 0)
        return read_threshold(value, &options->rules);
    if (strcmp(name, "pair") == 0)
        return read_pair(value, &options->rules);
    options->allow_code |= is_flag(name);
    if (strcmp(name, "out") == 0) {
        options->outputs = grow(options->outputs, options->output_count, sizeof(const char *));
        options->outputs[options->output_count++] = value;
    }
    const struct {
        const char *name, **value;
    } texts[] = {{"baseline", &options->baseline}, {"backend", &options->backend},
                 {"device", &options->device},     {"strategy", &options->strategy},
                 {"filter", &options->filter},     {"tuning", &options->tuning}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (strcmp(name, texts[i].name) == 0)
            *texts[i].value = value;
    return WARP_OK;
}

static warp_status unknown_option(const tool *command, size_t option_count, char **argv) {
    if (optopt && strncmp(argv[optind - 1], "--", 2) == 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: this option takes no value", argv[optind - 1]);
    if (optopt)
        return warp_fail(WARP_INVALID_ARGUMENT, "unknown option -%c; see --help", optopt);
    const char *given = argv[optind - 1];
    const char *near = nearest_spelling(given + strspn(given, "-"), command->options, option_count);
    return warp_fail(WARP_INVALID_ARGUMENT, "unknown option %s; %s --%s%s", given,
                     near ? "did you mean" : "see", near ? near : "help", near ? "?" : "");
}

static warp_status parse(const tool *command, int argc, char **argv, tool_options *options,
                         bool *wants_help) {
    enum { MOST_OPTIONS = 16 };
    struct option known[MOST_OPTIONS] = {0};
    size_t count = 0;
    for (; command->options[count]; count++)
        known[count] = (struct option){
            command->options[count],
            is_flag(command->options[count]) ? no_argument : required_argument, NULL, 'o'};
    known[count] = (struct option){"help", no_argument, NULL, 'h'};

    optind = 0;
    for (int kind, index = 0; (kind = getopt_long(argc, argv, ":h", known, &index)) != -1;) {
        if (kind == '?')
            return unknown_option(command, count, argv);
        if (kind == ':')
            return warp_fail(WARP_INVALID_ARGUMENT, "%s needs a value", argv[optind - 1]);
        if (kind == 'h')
            *wants_help = true;
        else
            WARP_TRY(set_option(options, command->options[index], optarg));
    }
    options->inputs = (const char *const *)argv + optind;
    options->input_count = (size_t)(argc - optind);
    return WARP_OK;
}

exit_code tool_main(const tool *command, int argc, char **argv) {
    tool_options options = {.rules.threshold = DEFAULT_THRESHOLD};
    bool wants_help = false;
    exit_code code = EXIT_RIGHT;
    if (parse(command, argc, argv, &options, &wants_help) != WARP_OK)
        code = EXIT_BAD_INPUT;
    else if (wants_help)
        fputs(command->help, stdout);
    else
        code = command->run(&options);
    if (code == EXIT_BAD_INPUT)
        terminal_message("%s: %s", argv[0], warp_error_message());
    free(options.outputs);
    return code;
}
