/* Reading result files, which other programs may have made or edited. A field of the wrong type is
 * refused, since ignoring it could hide a regression. */
#include "results/rows.h"

#include "support/json.h"
#include "support/memory.h"

#include <math.h>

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
    } fields[] = {{"key", true, false},          {"backend", true, false},
                  {"strategy", true, false},     {"name", false, false},
                  {"device", false, false},      {"input_hash", false, false},
                  {"output_hash", false, false}, {"constants", false, true},
                  {"resources", false, true},    {"counters", false, true}};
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
    const cJSON *rows = json_member(document, "results"), *row;
    if (format != RESULTS_FORMAT || !cJSON_IsArray(rows))
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s: not a result file: it needs \"format\": %d and a \"results\" list, "
                         "as `reduce-bench CONFIG --out FILE.json` writes",
                         source, RESULTS_FORMAT);
    size_t index = 0;
    cJSON_ArrayForEach(row, rows) {
        if (check_row(row) != WARP_OK)
            return warp_fail(WARP_INVALID_ARGUMENT, "%s: results[%zu]: %s", source, index,
                             warp_error_message());
        index++;
    }
    return WARP_OK;
}

warp_status results_adopt(cJSON *document, const char *source, result_set *set) {
    *set = (result_set){0};
    warp_status status = check_document(document, source);
    if (status != WARP_OK) {
        cJSON_Delete(document);
        return status;
    }
    *set = results_view(document);
    set->owned = document;
    return WARP_OK;
}

warp_status results_read(const char *path, result_set *set) {
    *set = (result_set){0};
    cJSON *document;
    WARP_TRY(json_read_file(path, RESULTS_LIMIT_BYTES, &document));
    return results_adopt(document, path, set);
}
