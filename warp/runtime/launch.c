/* Choosing a launch shape, and launching. */
#include "gpu_model.h"
#include "host_queue.h"
#include "require.h"

warp_status warp_kernel_occupancy(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                  uint32_t *blocks_per_processor) {
    REQUIRE(kernel != NULL && blocks_per_processor != NULL);
    REQUIRE(threads > 0);
    const warp_device *device = kernel->module->device;
    *blocks_per_processor = 0;
    if (device->info.backend == WARP_CPU) {
        *blocks_per_processor = 1;
        return WARP_OK;
    }
    if (threads > kernel->max_threads || shared_bytes > device->info.max_block_shared_bytes ||
        shared_bytes + kernel->resources.static_shared_bytes > device->info.max_block_shared_bytes)
        return WARP_OK;
    if (!device->queue)
        return gpu_model_occupancy(kernel, threads, shared_bytes, blocks_per_processor);
    return device->calls->occupancy(kernel, threads, shared_bytes, blocks_per_processor);
}

/* Tries `cap`, then each smaller number of whole warps. Of equals, the largest block wins. */
static warp_status search_block_sizes(const warp_kernel *kernel, const warp_launch_limits *limits,
                                      uint32_t cap, warp_launch_shape *best) {
    const warp_device_info *info = &kernel->module->device->info;
    uint32_t most_resident = 0;
    for (uint32_t threads = cap; threads > 0 && most_resident < info->max_processor_threads;
         threads = (threads - 1) / info->warp_lanes * info->warp_lanes) {
        size_t shared_bytes = limits->shared_bytes_for
                                  ? limits->shared_bytes_for(threads, limits->context)
                                  : limits->shared_bytes;
        uint32_t blocks = 0;
        WARP_TRY(warp_kernel_occupancy(kernel, threads, shared_bytes, &blocks));
        if (blocks * threads > most_resident) {
            most_resident = blocks * threads;
            *best = (warp_launch_shape){blocks * info->processors, threads, shared_bytes};
        }
    }
    if (most_resident == 0)
        return warp_fail(WARP_UNSUPPORTED_FEATURE,
                         "no block of %s fits in the %zu bytes of shared memory of %s",
                         kernel->name, info->max_block_shared_bytes, info->name);
    if (best->blocks > info->max_grid_blocks)
        best->blocks = info->max_grid_blocks;
    return WARP_OK;
}

warp_status warp_kernel_best_shape(const warp_kernel *kernel, const warp_launch_limits *limits,
                                   warp_launch_shape *shape) {
    REQUIRE(kernel != NULL && shape != NULL);
    static const warp_launch_limits none;
    if (!limits)
        limits = &none;
    uint32_t cap = kernel->max_threads;
    if (limits->max_threads && limits->max_threads < cap)
        cap = limits->max_threads;
    if (kernel->module->device->info.backend != WARP_CPU)
        return search_block_sizes(kernel, limits, cap, shape);
    *shape = (warp_launch_shape){.blocks = cap, .threads = cap};
    return WARP_OK;
}

warp_status warp_launch(const warp_kernel *kernel, warp_launch_shape shape, const void *params,
                        size_t params_bytes, warp_stream stream) {
    REQUIRE(kernel != NULL);
    REQUIRE(params != NULL || params_bytes == 0);
    REQUIRE(shape.blocks > 0 && shape.threads > 0);
    const warp_device *device = kernel->module->device;
    if (!device->queue)
        return refuse_on_target(device);
    if (stream && device->queue == &host_queue)
        return host_stream_launch(kernel, shape, params, params_bytes, stream);
    return device->calls->launch(kernel, shape, params, params_bytes, stream);
}
