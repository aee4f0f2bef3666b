#include "results/rows.h"

#include "peers/peer_names.h"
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
    const char *strategy = json_member_text(row, "strategy");
    for (size_t i = 0; i < COUNT_OF(PEER_NAMES); i++)
        if (strcmp(PEER_NAMES[i], strategy) == 0)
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
    row->registers = json_member_number(resources, "registers");
    row->spill_bytes = json_member_number(resources, "spill_bytes");
    row->occupancy = json_member_number(resources, "occupancy");
    row->bytes_moved = json_member_number(json_member(json, "counters"), "bytes_moved");
}

static char *printed_member(const cJSON *json, const char *name) {
    const cJSON *member = json_member(json, name);
    return member && member->child ? json_print(member) : text_copy("");
}

static void read_texts(result_row *row) {
    const cJSON *json = row->json;
    const char *backend = json_member_text(json, "backend"),
               *device = json_member_text(json, "device"),
               *replica = json_member_text(json, "replica"),
               *strategy = json_member_text(json, "strategy");
    char *constants = constants_text(json_member(json, "constants"));
    char *constants_json = printed_member(json, "constants"),
         *reproduce = printed_member(json, "reproduce");
    /* Each is its pieces joined, up to the first NULL. */
    const struct {
        const char **text, *pieces[7];
    } parts[] = {{&row->name, {json_member_text(json, "name")}},
                 {&row->key, {json_member_text(json, "key")}},
                 {&row->backend, {backend}},
                 {&row->device, {device}},
                 {&row->replica, {replica}},
                 {&row->strategy, {strategy}},
                 {&row->reason, {json_member_text(json, "reason")}},
                 {&row->input_hash, {json_member_text(json, "input_hash")}},
                 {&row->output_hash, {json_member_text(json, "output_hash")}},
                 {&row->source, {json_member_text(json, "source")}},
                 {&row->reproduce, {reproduce}},
                 {&row->constants, {constants}},
                 {&row->constants_json, {constants_json}},
                 {&row->method, {strategy, *constants ? " " : NULL, constants}},
                 {&row->kind, {backend, *device ? " (" : NULL, device, ")"}},
                 {&row->place,
                  {backend, *device || *replica ? " (" : NULL, device,
                   *device && *replica ? "; " : "", replica, ")"}}};
    size_t bytes = COUNT_OF(parts);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *const *piece = parts[i].pieces; *piece; piece++)
            bytes += strlen(*piece);
    char *end = row->texts = allocate(bytes, 1);
    for (size_t i = 0; i < COUNT_OF(parts); i++, end++) {
        *parts[i].text = end;
        for (const char *const *piece = parts[i].pieces; *piece; piece++)
            end = stpcpy(end, *piece);
    }
    free(constants);
    free(constants_json);
    free(reproduce);
}

result_row row_read(const cJSON *json) {
    result_row row = {.json = json, .status = row_status_of(json), .peer = is_peer(json)};
    if (row.status == ROW_STATUS_END)
        row.status = ROW_ERROR;
    read_texts(&row);
    read_measurements(&row);
    return row;
}

void row_release(result_row *row) {
    free(row->texts);
    free(row->id);
}

cJSON *row_to_json(const result_row *row) {
    cJSON *json = or_exit(row->json ? cJSON_Duplicate(row->json, true)
                                    : cJSON_ParseWithLength(row->record, row->record_bytes));
    if (*row->source && !json_member(json, "source"))
        cJSON_AddStringToObject(json, "source", row->source);
    return json;
}
