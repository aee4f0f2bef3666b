/* The report command: result files in, one file of any format out. */
#include "results/options.h"
#include "results/sheet.h"
#include "support/json.h"

static const char HELP[] =
    "Usage: reduce-bench report RESULTS.json... --out FILE\n"
    "\n"
    "Turns result files into one report.\n"
    "\n"
    "  --out FILE  .html, .md, .csv, .json, .xml (JUnit) or .gbench.json; repeatable\n";

/* Moves a file's rows and environment into the merged document. */
static void absorb(cJSON *merged, cJSON *document, const char *path) {
    cJSON *source = cJSON_CreateObject();
    cJSON_AddStringToObject(source, "file", path);
    cJSON_AddItemToObject(source, "environment",
                          cJSON_DetachItemFromObjectCaseSensitive(document, "environment"));
    cJSON_AddItemToArray(json_member(json_member(merged, "environment"), "sources"), source);

    cJSON *rows = json_member(document, "results");
    for (cJSON *row; (row = cJSON_DetachItemFromArray(rows, 0));) {
        if (!json_member(row, "source"))
            cJSON_AddStringToObject(row, "source", path);
        cJSON_AddItemToArray(json_member(merged, "results"), row);
    }
}

static warp_status read_merged(const char *const *paths, size_t count, result_set *all) {
    if (count == 1)
        return results_read(paths[0], all);
    cJSON *merged = cJSON_CreateObject();
    cJSON_AddNumberToObject(merged, "format", RESULTS_FORMAT);
    cJSON_AddArrayToObject(cJSON_AddObjectToObject(merged, "environment"), "sources");
    cJSON_AddArrayToObject(merged, "results");
    for (size_t i = 0; i < count; i++) {
        result_set one;
        warp_status status = results_read(paths[i], &one);
        if (status != WARP_OK) {
            cJSON_Delete(merged);
            return status;
        }
        absorb(merged, one.owned, paths[i]);
        results_free(&one);
    }
    return results_adopt(merged, "the merged results", all);
}

static exit_code report(const tool_options *options) {
    if (options->input_count == 0 || options->output_count == 0)
        return tool_refuse("give result files, and --out FILE");
    for (size_t i = 0; i < options->output_count; i++)
        if (results_check_path(options->outputs[i], options->inputs, options->input_count) !=
            WARP_OK)
            return EXIT_BAD_INPUT;
    result_set all;
    if (read_merged(options->inputs, options->input_count, &all) != WARP_OK)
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
