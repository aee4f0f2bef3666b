/* Reading result files, which other programs may have made or edited. A field of the wrong type is
 * refused, since ignoring it could hide a regression. */
#include "results/rows.h"

#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static bool is_given(const cJSON *item) {
    return item && !cJSON_IsNull(item);
}

static const char *time_fault(const cJSON *time) {
    static const char *const ends[] = {"low", "high"};
    double median = json_member_number(time, "median");
    if (!(isfinite(median) && median > 0))
        return "\"time_ns\" must be an object whose \"median\" is a positive number";
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (is_given(json_member(time, ends[i])) && !isfinite(json_member_number(time, ends[i])))
            return "\"low\" and \"high\" of \"time_ns\" must be numbers";
    return NULL;
}

static warp_status check_row(const cJSON *row) {
    static const struct {
        const char *name;
        bool required, is_object;
    } fields[] = {
        {"key", true, false},         {"backend", true, false},      {"strategy", true, false},
        {"name", false, false},       {"device", false, false},      {"replica", false, false},
        {"input_hash", false, false}, {"output_hash", false, false}, {"constants", false, true},
        {"resources", false, true},   {"counters", false, true}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const cJSON *value = json_member(row, fields[i].name);
        bool fits = fields[i].is_object ? cJSON_IsObject(value) : cJSON_IsString(value);
        if (!fits && (fields[i].required || is_given(value)))
            return warp_fail(WARP_INVALID_ARGUMENT, "\"%s\" must be %s", fields[i].name,
                             fields[i].is_object ? "an object" : "a string");
    }
    if (row_status_of(row) == ROW_STATUS_END)
        return warp_fail(WARP_INVALID_ARGUMENT, "\"status\" must be pass, fail, skip or error");
    const cJSON *time = json_member(row, "time_ns");
    const char *fault = is_given(time) ? time_fault(time) : NULL;
    return fault ? warp_fail(WARP_INVALID_ARGUMENT, "%s", fault) : WARP_OK;
}

static warp_status check_document(const cJSON *document, const char *source) {
    double format = json_member_number(document, "format");
    if (format > RESULTS_FORMAT)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s: has format %g, from a newer reduce-bench; this one reads format %d",
                         source, format, RESULTS_FORMAT);
    const cJSON *rows = json_member(document, "results"); /* emptied by streaming */
    if (format == RESULTS_FORMAT && cJSON_IsArray(rows) && !rows->child)
        return WARP_OK;
    return warp_fail(rows || json_member(document, "format") ? WARP_INVALID_ARGUMENT
                                                             : WARP_UNSUPPORTED_FEATURE,
                     "%s: not a result file: it needs \"format\": %d and a \"results\" list, "
                     "as `reduce-bench CONFIG --out FILE.json` writes",
                     source, RESULTS_FORMAT);
}

static warp_status add_row(result_set *set, cJSON *json, const json_stream *from,
                           bool names_source) {
    WARP_TRY(check_row(json));
    if (names_source && !json_member(json, "source"))
        cJSON_AddStringToObject(json, "source", from->source);
    result_row row = row_read(json);
    row.json = NULL;
    row.record = from->item;
    row.record_bytes = (size_t)(from->at - from->item);
    set->rows = grow(set->rows, set->count, sizeof row);
    set->rows[set->count++] = row;
    return WARP_OK;
}

/* Takes over `text`. The file's document becomes the set's. */
static warp_status add_file(result_set *set, char *text, size_t bytes, const char *source,
                            bool names_source) {
    set->files = (char **)grow((void *)set->files, set->file_count, sizeof *set->files);
    set->files[set->file_count++] = text;
    cJSON_Delete(set->owned);
    json_stream rows;
    WARP_TRY(json_open(text, bytes, source, &(json_rules){.streamed_key = "results"}, &set->owned,
                       &rows));
    WARP_TRY(check_document(set->owned, source));
    for (size_t index = 0; rows.at != rows.end; index++) {
        cJSON *row;
        WARP_TRY(json_next(&rows, &row));
        warp_status status = add_row(set, row, &rows, names_source);
        cJSON_Delete(row);
        if (status != WARP_OK)
            return warp_fail(status, "%s: results[%zu]: %s", source, index, warp_error_message());
    }
    return WARP_OK;
}

static warp_status finish(result_set *set, warp_status status) {
    set->document = set->owned;
    if (!set->rows) /* loops add the count to it */
        set->rows = allocate(0, sizeof *set->rows);
    (status == WARP_OK ? results_give_ids : results_free)(set);
    return status;
}

warp_status results_parse(char *text, size_t bytes, const char *source, result_set *set) {
    *set = (result_set){0};
    return finish(set, add_file(set, text, bytes, source, false));
}

static warp_status add_files(result_set *set, const char *const *paths, size_t count,
                             cJSON *sources) {
    for (size_t i = 0; i < count; i++) {
        char *text;
        size_t bytes;
        WARP_TRY(file_read(paths[i], RESULTS_LIMIT_BYTES, &text, &bytes));
        WARP_TRY(add_file(set, text, bytes, paths[i], sources != NULL));
        if (!sources)
            continue;
        cJSON *source = cJSON_CreateObject();
        cJSON_AddStringToObject(source, "file", paths[i]);
        cJSON_AddItemToObject(source, "environment",
                              cJSON_DetachItemFromObjectCaseSensitive(set->owned, "environment"));
        cJSON_AddItemToArray(sources, source);
    }
    return WARP_OK;
}

warp_status results_read_whole(const char *const *paths, size_t count, result_set *set) {
    *set = (result_set){0};
    if (count == 1)
        return finish(set, add_files(set, paths, 1, NULL));
    cJSON *merged = cJSON_CreateObject();
    cJSON_AddNumberToObject(merged, "format", RESULTS_FORMAT);
    cJSON *sources =
        cJSON_AddArrayToObject(cJSON_AddObjectToObject(merged, "environment"), "sources");
    cJSON_AddArrayToObject(merged, "results");
    warp_status status = add_files(set, paths, count, sources);
    cJSON_Delete(set->owned);
    set->owned = merged;
    return finish(set, status);
}

warp_status results_read(const char *path, result_set *set) {
    WARP_TRY(results_read_whole(&path, 1, set));
    for (size_t i = 0; i < set->count; i++)
        set->rows[i].record = NULL;
    free(set->files[--set->file_count]);
    return WARP_OK;
}
