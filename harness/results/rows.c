#include "results/rows.h"

#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const row_status_names[] = {"fail", "error", "pass", "skip"};

row_status row_status_of(const cJSON *row) {
    row_status status = 0;
    while (status < ROW_STATUS_END &&
           strcmp(row_status_names[status], json_member_text(row, "status")) != 0)
        status++;
    return status;
}

bool row_is_timed(const result_row *row) {
    return row->time_ns.median > 0;
}

bool row_is_reproducible(const result_row *row) {
    static const char WORD[] = "reproducible";
    for (const char *at = strstr(row->key, WORD); at; at = strstr(at + 1, WORD)) {
        const char *after = at + strlen(WORD);
        if ((at == row->key || at[-1] == ' ') && (*after == ' ' || *after == '\0'))
            return true;
    }
    return false;
}

static bool is_peer(const cJSON *row) {
    static const char *const peers[] = {"cub", "rocprim", "torch", "cupy", "numpy"};
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        if (strcmp(peers[i], json_member_text(row, "strategy")) == 0)
            return true;
    return cJSON_IsTrue(json_member(row, "peer"));
}

static int by_member_name(const void *a, const void *b) {
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static char *constants_text(const cJSON *constants) {
    const cJSON **members = NULL;
    size_t count = 0;
    for (const cJSON *at = cJSON_IsObject(constants) ? constants->child : NULL; at; at = at->next) {
        members = grow(members, count, sizeof(const cJSON *));
        members[count++] = at;
    }
    if (!members)
        return text_copy("");
    qsort(members, count, sizeof(const cJSON *), by_member_name);
    char *text;
    size_t bytes;
    FILE *stream = or_exit(open_memstream(&text, &bytes));
    for (size_t i = 0; i < count; i++) {
        char *value = json_print(members[i]);
        fprintf(stream, "%s%s=%s", i ? " " : "", members[i]->string, value);
        free(value);
    }
    fclose(stream);
    free(members);
    return or_exit(text);
}

static median_estimate estimate_from_samples(const cJSON *list) {
    double *samples = allocate(cJSON_GetArraySize(list), sizeof *samples);
    size_t count = 0;
    const cJSON *sample;
    cJSON_ArrayForEach(sample, list) {
        if (json_number(sample, 0) > 0)
            samples[count++] = json_number(sample, 0);
    }
    median_estimate estimate = median_with_interval(samples, count);
    free(samples);
    return estimate;
}

/* Scripts write these too. A missing interval comes from the samples, and one that does not hold
 * its median is moved there. */
static median_estimate read_time(const cJSON *time) {
    double median = json_member_number(time, "median");
    median_estimate given = {median, json_member_number(time, "low"),
                             json_member_number(time, "high")};
    if (!(given.low > 0 && given.low <= given.high))
        given = estimate_from_samples(json_member(time, "samples"));
    if (given.low <= median && median <= given.high)
        return (median_estimate){median, given.low, given.high};
    double spread = isnan(given.low) ? 1 : sqrt(given.high / given.low);
    return (median_estimate){median, median / spread, median * spread};
}

static void read_measurements(result_row *row) {
    const cJSON *json = row->json, *resources = json_member(json, "resources");
    row->time_ns = read_time(row->status == ROW_PASS ? json_member(json, "time_ns") : NULL);
    row->gb_per_s = json_member_number(json, "gb_per_s");
    row->bytes =
        json_number(json_member(json, "bytes"), round(row->gb_per_s * row->time_ns.median));
    row->ceiling_fraction = json_member_number(json, "ceiling_fraction");
    double error = json_member_number(json, "error");
    row->error_share = error == 0 ? 0 : error / json_member_number(json, "bound");
    row->spill_bytes = json_member_number(resources, "spill_bytes");
    row->occupancy = json_member_number(resources, "occupancy");
    row->bytes_moved = json_member_number(json_member(json, "counters"), "bytes_moved");
}

result_row row_read(const cJSON *json) {
    result_row row = {.json = json,
                      .name = json_member_text(json, "name"),
                      .key = json_member_text(json, "key"),
                      .backend = json_member_text(json, "backend"),
                      .device = json_member_text(json, "device"),
                      .strategy = json_member_text(json, "strategy"),
                      .reason = json_member_text(json, "reason"),
                      .input_hash = json_member_text(json, "input_hash"),
                      .output_hash = json_member_text(json, "output_hash"),
                      .constants = constants_text(json_member(json, "constants")),
                      .status = row_status_of(json),
                      .peer = is_peer(json)};
    if (row.status == ROW_STATUS_END)
        row.status = ROW_ERROR;
    row.method = text_format("%s%s%s", row.strategy, *row.constants ? " " : "", row.constants);
    row.place =
        *row.device ? text_format("%s (%s)", row.backend, row.device) : text_copy(row.backend);
    read_measurements(&row);
    return row;
}

void row_release(result_row *row) {
    free(row->constants);
    free(row->method);
    free(row->place);
    free(row->id);
}

static void give_ids(result_set *set) {
    labels seen = {0};
    size_t *uses = allocate(set->count, sizeof *uses);
    for (result_row *row = set->rows; row < set->rows + set->count; row++) {
        size_t number =
            labels_take(&seen, text_format("%s%s%s/%s/%s", row->name, *row->name ? "/" : "",
                                           row->key, row->backend, row->method));
        row->id = ++uses[number] == 1 ? text_copy(seen.texts[number])
                                      : text_format("%s/%zu", seen.texts[number], uses[number]);
    }
    free(uses);
    labels_free(&seen);
}

result_set results_view(const cJSON *document) {
    const cJSON *list = json_member(document, "results"), *json;
    result_set set = {.document = document,
                      .rows = allocate(cJSON_GetArraySize(list), sizeof *set.rows)};
    cJSON_ArrayForEach(json, list) {
        set.rows[set.count++] = row_read(json);
    }
    give_ids(&set);
    return set;
}

result_places results_places(const result_set *set) {
    labels places = {0}, backends = {0}, backends_that_ran = {0};
    for (const result_row *row = set->rows; row < set->rows + set->count; row++) {
        labels_take(&backends, text_copy(row->backend));
        if (row->status != ROW_SKIP) {
            labels_take(&places, text_copy(row->place));
            labels_take(&backends_that_ran, text_copy(row->backend));
        }
    }
    result_places seen = {places, backends.count, places.count > backends_that_ran.count};
    labels_free(&backends);
    labels_free(&backends_that_ran);
    return seen;
}

void results_free(result_set *set) {
    for (size_t i = 0; i < set->count; i++)
        row_release(&set->rows[i]);
    free(set->rows);
    cJSON_Delete(set->owned);
    *set = (result_set){0};
}
