#include "run/row.h"

#include "support/json.h"
#include "support/median.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <warp_emulator.h>

enum { SECTOR_BYTES = 32 };

cJSON *row_create(const bench_case *bench, const char *backend, const char *device,
                  const char *strategy) {
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "name", bench->name);
    cJSON_AddStringToObject(row, "key", bench->key);
    cJSON_AddStringToObject(row, "backend", backend);
    cJSON_AddStringToObject(row, "device", device);
    cJSON_AddStringToObject(row, "strategy", strategy);
    cJSON *constants = cJSON_AddObjectToObject(row, "constants");
    for (size_t i = 0; i < bench->constant_count; i++)
        cJSON_AddNumberToObject(constants, bench->constants[i].name,
                                (double)bench->constants[i].value);
    if (!bench->primitive)
        cJSON_AddNumberToObject(row, "bytes", (double)case_traffic_bytes(bench));
    return row;
}

void row_conclude(cJSON *row, const bench_case *bench, row_status status, const char *reason) {
    cJSON_AddStringToObject(row, "status", row_status_names[status]);
    if (status != ROW_PASS)
        cJSON_AddStringToObject(row, "reason", reason);
    if (status == ROW_FAIL || status == ROW_ERROR)
        cJSON_AddItemToObject(row, "reproduce",
                              case_to_config(bench, json_member_text(row, "backend"),
                                             json_member_text(row, "strategy")));
}

static void add_hash(cJSON *row, const char *name, uint64_t hash) {
    char *text = text_format("%016" PRIx64, hash);
    cJSON_AddStringToObject(row, name, text);
    free(text);
}

void row_add_verdict(cJSON *row, const verdict *checked) {
    add_hash(row, "input_hash", checked->input_hash);
    add_hash(row, "output_hash", checked->output_hash);
    cJSON_AddNumberToObject(row, "error", checked->error);
    cJSON_AddNumberToObject(row, "bound", checked->bound);
    cJSON_AddNumberToObject(row, "error_ulps", checked->error_ulps);
    cJSON_AddNumberToObject(row, "nonfinite_inputs", (double)checked->nonfinite_inputs);
    if (checked->nonfinite_inputs > 0)
        cJSON_AddNumberToObject(row, "first_nonfinite_input",
                                (double)checked->first_nonfinite_input);
    cJSON_AddNumberToObject(row, "nonfinite_outputs", (double)checked->nonfinite_outputs);
    if (checked->nonfinite_outputs > 0)
        cJSON_AddNumberToObject(row, "first_nonfinite_output",
                                (double)checked->first_nonfinite_output);
}

double row_add_time(cJSON *row, const series *timed) {
    median_estimate estimate = median_with_interval(timed->samples_ns, timed->sample_count);
    if (!(estimate.median > 0))
        return estimate.median;
    cJSON *time = cJSON_AddObjectToObject(row, "time_ns");
    cJSON_AddNumberToObject(time, "median", estimate.median);
    cJSON_AddNumberToObject(time, "low", estimate.low);
    cJSON_AddNumberToObject(time, "high", estimate.high);
    cJSON_AddItemToObject(time, "samples",
                          cJSON_CreateDoubleArray(timed->samples_ns, (int)timed->sample_count));
    cJSON_AddNumberToObject(row, "dropped_samples", (double)timed->learnt.dropped_samples);
    if (timed->learnt.blocking)
        cJSON_AddTrueToObject(row, "includes_launch_delay");
    return estimate.median;
}

/* fmin and fmax pass over the NaN of a member that is not there yet. */
static void keep_worst(cJSON *resources, const char *name, double (*worse)(double, double),
                       double value) {
    value = worse(value, json_member_number(resources, name));
    cJSON_DeleteItemFromObjectCaseSensitive(resources, name);
    cJSON_AddNumberToObject(resources, name, value);
}

warp_status row_add_resources(cJSON *row, const warp_device *device, const warp_kernel *kernel,
                              warp_launch_shape shape) {
    uint32_t resident_blocks;
    WARP_TRY(warp_kernel_occupancy(kernel, shape.threads, shape.shared_bytes, &resident_blocks));
    warp_kernel_resources used = warp_kernel_describe(kernel);
    cJSON *resources = json_member(row, "resources");
    if (!resources)
        resources = cJSON_AddObjectToObject(row, "resources");
    keep_worst(resources, "registers", fmax, used.registers);
    keep_worst(resources, "shared_bytes", fmax,
               (double)(used.static_shared_bytes + shape.shared_bytes));
    keep_worst(resources, "spill_bytes", fmax, (double)used.spill_bytes);
    keep_worst(resources, "occupancy", fmin,
               (double)resident_blocks * shape.threads /
                   warp_device_describe(device)->max_processor_threads);
    return WARP_OK;
}

warp_status row_add_counters(cJSON *row, warp_device *device) {
    warp_counters counted;
    WARP_TRY(warp_emulator_take_counters(device, &counted));
    cJSON *counters = cJSON_AddObjectToObject(row, "counters");
#define ADD_COUNTER(name) cJSON_AddNumberToObject(counters, #name, (double)counted.name);
    WARP_COUNTERS(ADD_COUNTER)
#undef ADD_COUNTER
    cJSON_AddNumberToObject(counters, "bytes_moved",
                            (double)(counted.load_sectors + counted.store_sectors) * SECTOR_BYTES);
    return WARP_OK;
}
