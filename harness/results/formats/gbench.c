/* Google Benchmark's JSON, for tools that read it: an entry for each row, holding its median. */
#include "results/formats/formats.h"

#include "support/json.h"

static void add_time(cJSON *entry, const result_row *row) {
    cJSON *json = row_to_json(row);
    int samples = cJSON_GetArraySize(json_member(json_member(json, "time_ns"), "samples"));
    cJSON_Delete(json);
    cJSON_AddNumberToObject(entry, "iterations", samples ? samples : 1);
    cJSON_AddNumberToObject(entry, "real_time", row->time_ns.median);
    cJSON_AddNumberToObject(entry, "cpu_time", row->time_ns.median);
    cJSON_AddStringToObject(entry, "time_unit", "ns");
    if (row->gb_per_s > 0)
        cJSON_AddNumberToObject(entry, "bytes_per_second", row->gb_per_s * 1e9);
}

/* An entry with no time gets none, not zero, which tools would show as a great gain. */
static cJSON *make_entry(const void *results, size_t index) {
    const result_row *row = &((const result_set *)results)->rows[index];
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", row->id);
    cJSON_AddStringToObject(entry, "run_name", row->id);
    cJSON_AddStringToObject(entry, "run_type", "iteration");
    cJSON_AddNumberToObject(entry, "repetitions", 1);
    cJSON_AddNumberToObject(entry, "repetition_index", 0);
    cJSON_AddNumberToObject(entry, "threads", 1);
    if (row_is_timed(row)) {
        add_time(entry, row);
    } else if (row->status < ROW_PASS) {
        cJSON_AddTrueToObject(entry, "error_occurred");
        cJSON_AddStringToObject(entry, "error_message", row->reason);
    } else {
        cJSON_AddTrueToObject(entry, "skipped");
        cJSON_AddStringToObject(entry, "skip_message", *row->reason ? row->reason : "not timed");
    }
    return entry;
}

void write_gbench(const sheet *page, FILE *stream) {
    const cJSON *environment = json_member(page->document, "environment");
    cJSON *document = cJSON_CreateObject();
    cJSON *context = cJSON_AddObjectToObject(document, "context");
    cJSON_AddStringToObject(context, "date", json_member_text(environment, "date"));
    cJSON_AddStringToObject(context, "executable", "reduce-bench");
    cJSON_AddStringToObject(context, "version", json_member_text(environment, "version"));
    cJSON_AddArrayToObject(document, "benchmarks");
    print_json_document(
        stream, document,
        (record_list){"benchmarks", page->results->count, make_entry, page->results});
    cJSON_Delete(document);
}
