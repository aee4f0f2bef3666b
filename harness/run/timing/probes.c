#include "run/timing/probes.h"

#include "run/timing/sampler.h"
#include "support/median.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Long enough to hide the launch. */
enum { GPU_PROBE_BYTES = 1 << 30, CPU_PROBE_BYTES = 256 << 20, PROBE_CACHE_MULTIPLE = 4 };
static const sampling_limits probe_limits = {.precision = 0.01, .max_ns = 0.02e9};

static warp_status fastest_median(stopwatch *watch, const workload *load, series *all, size_t count,
                                  double *fastest_ns) {
    sample_in_turns(watch, load, probe_limits, all, count);
    warp_status status = WARP_OK;
    *fastest_ns = NAN;
    for (size_t i = 0; i < count; i++) {
        if (all[i].status != WARP_OK && status == WARP_OK)
            status = warp_fail(all[i].status, "probing the device: %s", all[i].failure);
        free(all[i].failure);
        median_estimate time = median_with_interval(all[i].samples_ns, all[i].sample_count);
        *fastest_ns = fmin(*fastest_ns, time.median);
    }
    return status;
}

static warp_status launch_empty(void *tools, const void *input, void *const *outputs,
                                warp_stream stream) {
    (void)input, (void)outputs;
    return instruments_launch_empty(tools, stream);
}

warp_status probe_launch_floor(stopwatch *watch, double *floor_ns) {
    series empty = {.callee = {.execute = launch_empty, .context = &watch->tools}};
    return fastest_median(watch, &(workload){.cold_cache = false}, &empty, 1, floor_ns);
}

typedef struct read_call {
    const instruments *tools;
    const reader *how;
    const memory_range *range;
} read_call;

static warp_status launch_read(void *context, const void *input, void *const *outputs,
                               warp_stream stream) {
    (void)input, (void)outputs;
    const read_call *read = context;
    return instruments_read(read->tools, read->how, *read->range, stream);
}

static warp_status time_readers(stopwatch *watch, const workload *load, double *fastest_ns) {
    const instruments *tools = &watch->tools;
    read_call reads[MAX_READERS];
    series all[MAX_READERS];
    for (size_t i = 0; i < tools->reader_count; i++) {
        reads[i] = (read_call){tools, &tools->readers[i], &load->ranges[0]};
        all[i] = (series){.callee = {.execute = launch_read, .context = &reads[i]}};
    }
    return fastest_median(watch, load, all, tools->reader_count, fastest_ns);
}

warp_status probe_read_bandwidth(stopwatch *watch, double *gb_per_s) {
    warp_device *device = watch->tools.device;
    size_t least_bytes = watch->tools.hold ? GPU_PROBE_BYTES : CPU_PROBE_BYTES;
    size_t bytes =
        MAX(least_bytes, PROBE_CACHE_MULTIPLE * warp_device_describe(device)->cache_bytes);
    workload load = {.cold_cache = true, .range_count = 1};
    double fastest_ns = NAN;
    warp_status status = instruments_alloc(&watch->tools, bytes, &load.ranges[0]);
    if (status == WARP_OK)
        status = time_readers(watch, &load, &fastest_ns);
    warp_free(device, (void *)load.ranges[0].start);
    *gb_per_s = (double)load.ranges[0].bytes / fastest_ns;
    return status;
}
