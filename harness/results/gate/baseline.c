#include "results/gate/runs.h"

#include "support/json.h"

#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* By its first bytes, since some file systems mark every file as executable. */
static bool is_program(const char *path) {
    char start[4] = {0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    bool filled = fread(start, sizeof start, 1, stream) == 1;
    fclose(stream);
    return filled && (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

static warp_status keep_matching(cJSON *rows, const char *filter) {
    regex_t pattern;
    if (regcomp(&pattern, filter, REG_EXTENDED | REG_NOSUB) != 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "--filter: not a regular expression: %s", filter);
    for (cJSON *row = rows->child, *next; row; row = next) {
        next = row->next;
        if (regexec(&pattern, json_member_text(row, "name"), 0, NULL, 0) != 0 &&
            regexec(&pattern, json_member_text(row, "key"), 0, NULL, 0) != 0)
            cJSON_Delete(cJSON_DetachItemViaPointer(rows, row));
    }
    regfree(&pattern);
    return WARP_OK;
}

static bool row_has(const cJSON *row, const char *field, const char *wanted) {
    return strcasecmp(json_member_text(row, field), wanted) == 0;
}

/* If no row has it, all stay, so that the comparison can say what is wrong. */
static void keep_rows_with(cJSON *rows, const char *field, const char *wanted) {
    bool any = false;
    for (const cJSON *row = rows->child; row && wanted; row = row->next)
        any |= row_has(row, field, wanted);
    for (cJSON *row = rows->child, *next; row && any; row = next) {
        next = row->next;
        if (!row_has(row, field, wanted))
            cJSON_Delete(cJSON_DetachItemViaPointer(rows, row));
    }
}

/* The rows that these options leave out of a run are not missing from it. */
static warp_status keep_selected(cJSON *rows, const tool_options *options) {
    keep_rows_with(rows, "backend", options->backend);
    if (!options->rules.strategy_a)
        keep_rows_with(rows, "strategy", options->strategy);
    return options->filter ? keep_matching(rows, options->filter) : WARP_OK;
}

warp_status baseline_open(const tool_options *options, contender current, contender *baseline,
                          result_set *stored) {
    const char *path = options->baseline;
    *baseline = current;
    if (is_program(path)) {
        baseline->program = path;
        return WARP_OK;
    }
    cJSON *document;
    WARP_TRY(json_read_file(path, RESULTS_LIMIT_BYTES, &document));
    cJSON *rows = json_member(document, "results");
    if (!rows && !json_member(document, "format")) {
        cJSON_Delete(document);
        baseline->config = path;
        return WARP_OK;
    }
    baseline->program = NULL;
    if (rows && keep_selected(rows, options) != WARP_OK) {
        cJSON_Delete(document);
        return WARP_INVALID_ARGUMENT;
    }
    return results_adopt(document, path, stored);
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
            if (isfinite(ratio) &&
                strcmp(json_member_text(old, "device"), json_member_text(current, "device")) == 0)
                drift = fmax(drift, ratio - 1);
        }
    }
    return drift;
}
