#include "run/document.h"

#include "results/results.h"
#include "run/topology.h"
#include "support/json.h"

#include <math.h>
#include <time.h>

/* Keys hold every row's seed; the environment names the first few. */
enum { MAX_LISTED_SEEDS = 64 };

static cJSON *environment_member(const cJSON *document, const char *name) {
    return json_member(json_member(document, "environment"), name);
}

cJSON *document_create(void) {
    char date[sizeof "2000-01-01T00:00:00Z"];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));

    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "format", RESULTS_FORMAT);
    cJSON *environment = cJSON_AddObjectToObject(document, "environment");
    cJSON_AddStringToObject(environment, "version", reduce_version());
    cJSON_AddStringToObject(environment, "date", date);
    cJSON_AddArrayToObject(environment, "seeds");
    cJSON_AddArrayToObject(environment, "devices");
    cJSON_AddArrayToObject(document, "results");
    return document;
}

void document_add_device(cJSON *document, cJSON *device) {
    cJSON_AddItemToArray(environment_member(document, "devices"), device);
}

static void note_seed(cJSON *seeds, double seed) {
    const cJSON *known;
    cJSON_ArrayForEach(known, seeds) {
        if (known->valuedouble == seed)
            return;
    }
    if (cJSON_GetArraySize(seeds) < MAX_LISTED_SEEDS)
        cJSON_AddItemToArray(seeds, cJSON_CreateNumber(seed));
}

void document_add_row(cJSON *document, const bench_case *bench, cJSON *row) {
    note_seed(environment_member(document, "seeds"), (double)bench->seed);
    cJSON_AddItemToArray(json_member(document, "results"), row);
}

static bool agree_on(const cJSON *row, const cJSON *device, const char *name) {
    const cJSON *a = json_member(row, name), *b = json_member(device, name);
    return (!a && !b) || cJSON_Compare(a, b, true);
}

static bool was_timed_on(const cJSON *row, const cJSON *device) {
    return json_member(row, "gb_per_s") && agree_on(row, device, "backend") &&
           agree_on(row, device, "rank") && agree_on(row, device, "device_index");
}

static void apply_ceiling(cJSON *device, const cJSON *rows) {
    double ceiling = json_member_number(device, "read_gb_per_s");
    if (isnan(ceiling))
        return;
    cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        if (was_timed_on(row, device) && json_member(row, "large_cold"))
            ceiling = fmax(ceiling, json_member_number(row, "gb_per_s"));
    }
    cJSON_AddNumberToObject(device, "ceiling_gb_per_s", ceiling);
    cJSON_ArrayForEach(row, rows) {
        if (was_timed_on(row, device))
            cJSON_AddNumberToObject(row, "ceiling_fraction",
                                    json_member_number(row, "gb_per_s") / ceiling);
    }
}

void document_finish(cJSON *document) {
    cJSON_AddItemToObject(json_member(document, "environment"), "host", topology_describe());
    const cJSON *devices = environment_member(document, "devices");
    cJSON *device;
    cJSON_ArrayForEach(device, devices) {
        apply_ceiling(device, json_member(document, "results"));
    }
}
