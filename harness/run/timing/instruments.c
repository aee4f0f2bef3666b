#include "run/timing/instruments.h"

#include "support/memory.h"

#include <sys/param.h>

/* Caches do not evict strictly the oldest line, so a sweep reads several times their size. */
enum { SWEEP_CACHE_MULTIPLE = 4, MIN_SWEEP_BYTES = 64 << 20, GPU_LINE_BYTES = 16 };

enum { FILE_PARAMS, FILE_CPU, FILE_GPU };
extern const warp_file instrument_files[];

static bool on_gpu(const instruments *tools) {
    return warp_device_supports(tools->device, WARP_FEATURE_WARPS);
}

static warp_status find_cpu_kernels(instruments *tools) {
    static const char *const names[] = {"read_4_streams", "read_plain", "read_ahead",
                                        "read_8_streams_ahead"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        reader *how = &tools->readers[tools->reader_count++];
        WARP_TRY(warp_module_kernel(tools->module, names[i], &how->kernel));
    }
    if (warp_module_kernel(tools->module, "drop_lines", &tools->drop_lines) != WARP_OK)
        tools->drop_lines = NULL;
    return warp_module_kernel(tools->module, "touch", &tools->touch);
}

/* Blocks of three sizes; and as many as fit at once, four times that, or one for each tile. */
static warp_status find_gpu_kernels(instruments *tools) {
    const warp_device_info *info = warp_device_describe(tools->device);
    warp_kernel *kernel;
    WARP_TRY(warp_module_kernel(tools->module, "read_lines", &kernel));
    for (uint32_t threads = GPU_READ_MAX_THREADS / 4; threads <= GPU_READ_MAX_THREADS;
         threads *= 2) {
        uint32_t resident;
        WARP_TRY(warp_kernel_occupancy(kernel, threads, 0, &resident));
        resident = MAX(resident, 1) * info->processors;
        const uint32_t grids[] = {resident, 4 * resident, info->max_grid_blocks};
        for (size_t i = 0; i < COUNT_OF(grids); i++)
            tools->readers[tools->reader_count++] =
                (reader){kernel, threads, MIN(grids[i], info->max_grid_blocks)};
    }
    return warp_module_kernel(tools->module, "hold", &tools->hold);
}

warp_status instruments_open(warp_device *device, instruments *tools) {
    *tools = (instruments){.device = device};
    const warp_source source = {.main = instrument_files[on_gpu(tools) ? FILE_GPU : FILE_CPU],
                                .includes = &instrument_files[FILE_PARAMS],
                                .include_count = 1};
    WARP_TRY(warp_module_compile(device, &source, &tools->module));
    WARP_TRY(warp_module_kernel(tools->module, "empty", &tools->empty));
    WARP_TRY(on_gpu(tools) ? find_gpu_kernels(tools) : find_cpu_kernels(tools));
    if (!warp_device_supports(device, WARP_FEATURE_LAUNCH))
        return WARP_OK;
    return warp_alloc(device, sizeof(unsigned), &tools->sink);
}

void instruments_close(instruments *tools) {
    if (!tools->device)
        return;
    warp_free(tools->device, (void *)tools->sweep.start);
    warp_free(tools->device, tools->sink);
    warp_module_destroy(tools->module);
}

static warp_status launch_over(const instruments *tools, const warp_kernel *kernel,
                               warp_launch_shape shape, memory_range range, warp_stream stream) {
    const memory_params params = {(void *)range.start, range.bytes, tools->sink};
    return warp_launch(kernel, shape, &params, sizeof params, stream);
}

static warp_status launch_on_spans(const instruments *tools, const warp_kernel *kernel,
                                   memory_range range) {
    uint32_t spans = (uint32_t)howmany(range.bytes, SPAN_BYTES);
    uint32_t threads = MIN(spans, warp_device_describe(tools->device)->processors);
    if (spans == 0)
        return WARP_OK;
    return launch_over(tools, kernel, (warp_launch_shape){spans, threads, 0}, range, NULL);
}

warp_status instruments_alloc(const instruments *tools, size_t wanted_bytes, memory_range *range) {
    size_t bytes = MIN(wanted_bytes, warp_device_describe(tools->device)->memory_bytes / 8);
    bytes = roundup(bytes, SPAN_BYTES);
    void *memory;
    WARP_TRY(warp_alloc(tools->device, bytes, &memory));
    *range = (memory_range){memory, bytes};
    return on_gpu(tools) ? warp_fill(tools->device, memory, 1, bytes)
                         : launch_on_spans(tools, tools->touch, *range);
}

warp_status instruments_read(const instruments *tools, const reader *how, memory_range range,
                             warp_stream stream) {
    if (!on_gpu(tools))
        return launch_on_spans(tools, how->kernel, range);
    size_t tiles = range.bytes / ((size_t)how->threads * GPU_READ_UNROLL * GPU_LINE_BYTES);
    const warp_launch_shape shape = {(uint32_t)MIN(tiles, how->max_blocks), how->threads, 0};
    return launch_over(tools, how->kernel, shape, range, stream);
}

/* A sweep reads: one that wrote would leave dirty lines for the timed call to write back. On cpu it
 * is cheaper to drop the ranges' own lines, until they are as long as the sweep. */
warp_status instruments_evict(instruments *tools, const memory_range *ranges, size_t count,
                              warp_stream stream) {
    size_t cache_bytes = warp_device_describe(tools->device)->cache_bytes;
    size_t sweep_bytes = MAX(SWEEP_CACHE_MULTIPLE * cache_bytes, MIN_SWEEP_BYTES);
    size_t range_bytes = 0;
    for (size_t i = 0; i < count; i++)
        range_bytes += ranges[i].bytes;
    if (tools->drop_lines && range_bytes <= sweep_bytes) {
        for (size_t i = 0; i < count; i++)
            WARP_TRY(launch_on_spans(tools, tools->drop_lines, ranges[i]));
        return WARP_OK;
    }
    if (!tools->sweep.start)
        WARP_TRY(instruments_alloc(tools, sweep_bytes, &tools->sweep));
    return instruments_read(tools, &tools->readers[0], tools->sweep, stream);
}

static const warp_launch_shape one_thread = {.blocks = 1, .threads = 1};

warp_status instruments_hold(const instruments *tools, uint32_t cycles, warp_stream stream) {
    const hold_params params = {cycles};
    return warp_launch(tools->hold, one_thread, &params, sizeof params, stream);
}

warp_status instruments_launch_empty(const instruments *tools, warp_stream stream) {
    const hold_params unused = {0};
    return warp_launch(tools->empty, one_thread, &unused, sizeof unused, stream);
}
