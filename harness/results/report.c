/* The report command: result files in, one file of any format out. */
#include "results/options.h"
#include "results/sheet.h"

static const char HELP[] =
    "Usage: reduce-bench report RESULTS.json... --out FILE\n"
    "\n"
    "Turns result files into one report.\n"
    "\n"
    "  --out FILE  .html, .md, .csv, .json, .xml (JUnit) or .gbench.json; repeatable\n";

static exit_code report(const tool_options *options) {
    if (options->input_count == 0 || options->output_count == 0)
        return tool_refuse("give result files, and --out FILE");
    for (size_t i = 0; i < options->output_count; i++)
        if (results_check_path(options->outputs[i], options->inputs, options->input_count) !=
            WARP_OK)
            return EXIT_BAD_INPUT;
    result_set all;
    if (results_read_whole(options->inputs, options->input_count, &all) != WARP_OK)
        return EXIT_BAD_INPUT;
    sheet page = sheet_of_results(&all);
    exit_code code = sheet_write_all(&page, options->outputs, options->output_count);
    sheet_free(&page);
    results_free(&all);
    return code;
}

exit_code command_report(int argc, char **argv) {
    return tool_main(&(tool){HELP, (const char *[]){"out", NULL}, report}, argc, argv);
}
