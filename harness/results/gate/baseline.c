#include "results/gate/runs.h"

#include "config/case.h"
#include "results/sheet.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* By its first bytes, since some file systems mark every file as executable. What is passed
 * as data is never run. */
static bool is_program(const char *path) {
    struct stat about;
    if (text_ends_with(path, ".json") || stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    char start[4] = {0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    bool filled = fread(start, sizeof start, 1, stream) == 1;
    fclose(stream);
    return filled && (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

static warp_status check_outputs(const tool_options *options, const char *const *inputs,
                                 size_t count) {
    for (size_t i = 0; i < options->output_count; i++)
        WARP_TRY(comparison_check_path(options->outputs[i], inputs, count));
    return WARP_OK;
}

/* A config's own faults are left to the program that runs it. */
static warp_status check_config(const tool_options *options, const char *path) {
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s: must be a regular file, since every round reads it", path);
    case_list *cases;
    if (!options->output_count ||
        config_load(path, (case_overrides){.allow_code = options->allow_code}, &cases) != WARP_OK)
        return WARP_OK;
    warp_status status = check_outputs(options, cases->input_paths, cases->input_path_count);
    case_list_free(cases);
    return status;
}

static bool matches(const result_row *row, const void *pattern) {
    return filter_matches(pattern, row->name, row->key);
}

static warp_status keep_matching(result_set *stored, const char *filter) {
    regex_t pattern;
    WARP_TRY(filter_compile(filter, &pattern));
    results_keep(stored, matches, &pattern);
    regfree(&pattern);
    return WARP_OK;
}

static bool has_backend(const result_row *row, const void *backend) {
    return strcasecmp(row->backend, backend) == 0;
}

static bool has_strategy(const result_row *row, const void *strategy) {
    return strcasecmp(row->strategy, strategy) == 0;
}

/* If no row has it, all stay, so that the comparison can say what is wrong. */
static void keep_rows_with(result_set *stored, row_test *has, const char *wanted) {
    bool any = false;
    for (size_t i = 0; wanted && i < stored->count; i++)
        any |= has(&stored->rows[i], wanted);
    if (any)
        results_keep(stored, has, wanted);
}

/* The rows that these options leave out of a run are not missing from it. */
static warp_status keep_selected(result_set *stored, const tool_options *options) {
    keep_rows_with(stored, has_backend, options->backend);
    if (!options->rules.strategy_a)
        keep_rows_with(stored, has_strategy, options->strategy);
    return options->filter ? keep_matching(stored, options->filter) : WARP_OK;
}

warp_status baseline_open(const tool_options *options, contender current, contender *baseline,
                          result_set *stored) {
    const char *path = options->baseline;
    const char *inputs[] = {current.config, path, options->tuning};
    WARP_TRY(check_outputs(options, inputs, COUNT_OF(inputs) - !options->tuning));
    WARP_TRY(check_config(options, current.config));
    *baseline = current;
    if (is_program(path)) {
        baseline->program = path;
        return WARP_OK;
    }
    warp_status status = results_read(path, stored);
    if (status == WARP_UNSUPPORTED_FEATURE) {
        baseline->config = path;
        return check_config(options, path);
    }
    WARP_TRY(status);
    baseline->program = NULL;
    return keep_selected(stored, options);
}

static const cJSON *devices_of(const result_set *set) {
    return json_member(json_member(set->document, "environment"), "devices");
}

double probe_drift(const result_set *then, const result_set *now) {
    double drift = 0;
    const cJSON *old, *current;
    cJSON_ArrayForEach(old, devices_of(then)) {
        cJSON_ArrayForEach(current, devices_of(now)) {
            double ratio = json_member_number(old, "read_gb_per_s") /
                           json_member_number(current, "read_gb_per_s");
            if (isfinite(ratio) && json_same_text(old, current, "device") &&
                json_same_text(old, current, "replica"))
                drift = fmax(drift, ratio - 1);
        }
    }
    return drift;
}
