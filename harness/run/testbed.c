#include "run/testbed.h"

#include "run/timing/probes.h"
#include "run/topology.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

struct testbed {
    warp_device *device;
    warp_stream stream;
    bool timed;
    sampling_limits limits;
    stopwatch watch;
    neighbourhood *near;
    double read_gb_per_s, launch_floor_ns; /* NaN unless probed */
};

static warp_status probe(testbed *bed) {
    neighbourhood_enter(bed->near);
    warp_status status = probe_read_bandwidth(&bed->watch, &bed->read_gb_per_s);
    if (status == WARP_OK)
        status = probe_launch_floor(&bed->watch, &bed->launch_floor_ns);
    neighbourhood_leave(bed->near);
    return status;
}

static warp_status equip(testbed *bed, testbed_options options) {
    if (warp_device_supports(bed->device, WARP_FEATURE_LAUNCH))
        WARP_TRY(warp_stream_create(bed->device, &bed->stream));
    if (!bed->timed)
        return WARP_OK;
    bed->near = neighbourhood_find(warp_device_describe(bed->device)->pci_bus_id);
    WARP_TRY(stopwatch_open(bed->device, bed->stream, &bed->watch));
    return options.no_ceiling ? WARP_OK : probe(bed);
}

warp_status testbed_open(warp_device *device, testbed_options options, testbed **bed) {
    *bed = allocate(1, sizeof **bed);
    **bed = (testbed){
        .device = device,
        .timed = !options.check_only && warp_device_supports(device, WARP_FEATURE_TIMING),
        .limits = options.limits,
        .read_gb_per_s = NAN,
        .launch_floor_ns = NAN,
    };
    warp_status status = equip(*bed, options);
    if (status != WARP_OK) {
        char *message = text_copy(warp_error_message());
        testbed_close(*bed);
        *bed = NULL;
        warp_fail(status, "%s", message);
        free(message);
    }
    return status;
}

void testbed_close(testbed *bed) {
    if (!bed)
        return;
    stopwatch_close(&bed->watch);
    neighbourhood_free(bed->near);
    if (bed->stream)
        warp_stream_destroy(bed->device, bed->stream);
    free(bed);
}

cJSON *testbed_describe(const testbed *bed) {
    const warp_device_info *info = warp_device_describe(bed->device);
    cJSON *device = cJSON_CreateObject();
    cJSON_AddStringToObject(device, "backend", warp_backend_name(info->backend));
    cJSON_AddStringToObject(device, "device", testbed_device_name(bed));
    cJSON_AddStringToObject(device, "target", info->target);
    cJSON_AddStringToObject(device, "driver", info->driver);
    cJSON_AddStringToObject(device, "compiler", info->compiler);
    if (*info->pci_bus_id)
        cJSON_AddStringToObject(device, "pci_bus_id", info->pci_bus_id);
    cJSON_AddNumberToObject(device, "processors", info->processors);
    cJSON_AddNumberToObject(device, "cache_bytes", (double)info->cache_bytes);
    cJSON_AddBoolToObject(device, "timed", bed->timed);
    cJSON_AddBoolToObject(device, "emulated",
                          warp_device_supports(bed->device, WARP_FEATURE_COUNTERS));
    if (bed->near)
        cJSON_AddStringToObject(device, "near_cpus", neighbourhood_cpus(bed->near));
    if (!isnan(bed->read_gb_per_s)) {
        cJSON_AddNumberToObject(device, "read_gb_per_s", bed->read_gb_per_s);
        cJSON_AddNumberToObject(device, "launch_floor_ns", bed->launch_floor_ns);
    }
    return device;
}

warp_device *testbed_device(const testbed *bed) {
    return bed->device;
}

const char *testbed_device_name(const testbed *bed) {
    const warp_device_info *info = warp_device_describe(bed->device);
    return warp_device_supports(bed->device, WARP_FEATURE_LAUNCH) ? info->name : info->target;
}

warp_stream testbed_stream(const testbed *bed) {
    return bed->stream;
}

bool testbed_is_timed(const testbed *bed) {
    return bed->timed;
}

warp_status testbed_launch_floor(testbed *bed, double *floor_ns) {
    if (isnan(bed->launch_floor_ns))
        WARP_TRY(probe_launch_floor(&bed->watch, &bed->launch_floor_ns));
    *floor_ns = bed->launch_floor_ns;
    return WARP_OK;
}

void testbed_time(testbed *bed, const workload *load, series *all, size_t count) {
    neighbourhood_enter(bed->near);
    sample_in_turns(&bed->watch, load, bed->limits, all, count);
    neighbourhood_leave(bed->near);
}

/* After a kernel's fault a GPU fails every call of this process. An emulator's faults are findings
 * about the kernel, and leave it sound. */
warp_status testbed_health(const testbed *bed) {
    return warp_device_supports(bed->device, WARP_FEATURE_TIMING) ? warp_device_wait(bed->device)
                                                                  : WARP_OK;
}

warp_status testbed_conclude_failure(testbed *bed, const bench_case *bench, cJSON *row,
                                     warp_status status, const char *message) {
    row_status conclusion = ROW_ERROR;
    if (status == WARP_UNSUPPORTED_FEATURE || status == WARP_OUT_OF_MEMORY)
        conclusion = ROW_SKIP;
    if (status == WARP_KERNEL_FAULT && warp_device_supports(bed->device, WARP_FEATURE_COUNTERS))
        conclusion = ROW_FAIL;
    char *reason = text_format("%s: %s", warp_status_name(status), message);
    row_conclude(row, bench, conclusion, reason);
    free(reason);
    return testbed_health(bed);
}
