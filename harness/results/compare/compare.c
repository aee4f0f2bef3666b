/* The compare command. */
#include "results/compare/present.h"
#include "results/options.h"
#include "results/sheet.h"

static const char HELP[] =
    "Usage: reduce-bench compare A.json B.json [OPTIONS]\n"
    "\n"
    "Compares answers and speed: old against new, or one device against another.\n"
    "\n"
    "  --threshold PERCENT  the slowdown to tolerate, beyond noise (default 5)\n"
    "  --pair S:T           A's strategy S against B's strategy T; one file may serve as both\n"
    "  --out FILE           also write .md, .html, .json, .csv or .xml (JUnit); repeatable\n"
    "\n"
    "Exit: 0 all is well; 1 a wrong answer, or a case is missing or no longer runs; 2 bad input;\n"
    "3 a case ended in error, or nothing ran; 4 slower, or more spills or traffic, or less "
    "occupancy.\n";

static exit_code compare_sets(const result_set *a, const result_set *b,
                              const tool_options *options) {
    presentation how = {.name_a = options->inputs[0],
                        .name_b = options->inputs[options->input_count - 1],
                        .paths = options->outputs,
                        .path_count = options->output_count};
    comparison outcome = compare_results(a, b, options->rules);
    exit_code code = comparison_check_pair(&outcome) == WARP_OK ? present_comparison(&outcome, how)
                                                                : EXIT_BAD_INPUT;
    comparison_free(&outcome);
    return code;
}

static exit_code compare(const tool_options *options) {
    size_t count = options->input_count;
    if (count != 2 && !(count == 1 && options->rules.strategy_a))
        return tool_refuse("give two result files, or one with --pair");
    for (size_t i = 0; i < options->output_count; i++)
        if (comparison_check_path(options->outputs[i], options->inputs, count) != WARP_OK)
            return EXIT_BAD_INPUT;
    result_set a = {0}, b = {0};
    exit_code code = EXIT_BAD_INPUT;
    if (results_read(options->inputs[0], &a) == WARP_OK &&
        results_read(options->inputs[count - 1], &b) == WARP_OK)
        code = compare_sets(&a, &b, options);
    results_free(&a);
    results_free(&b);
    return code;
}

exit_code command_compare(int argc, char **argv) {
    static const char *const options[] = {"threshold", "pair", "out", NULL};
    return tool_main(&(tool){HELP, options, compare}, argc, argv);
}
