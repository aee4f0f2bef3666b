/* The HIP runtime, on AMD cards. */
#include "gpu_model.h"
#include "vendor.h"

#include <stdio.h>
#include <string.h>

static warp_status status_of(hipError_t error) {
    switch (error) {
    case hipErrorOutOfMemory:
        return WARP_OUT_OF_MEMORY;
    case hipErrorInvalidValue:
    case hipErrorInvalidConfiguration:
    case hipErrorInvalidHandle:
    case hipErrorLaunchOutOfResources:
    case hipErrorNotFound:
        return WARP_INVALID_ARGUMENT;
    case hipErrorAssert:
    case hipErrorIllegalAddress:
    case hipErrorLaunchFailure:
    case hipErrorLaunchTimeOut:
        return WARP_KERNEL_FAULT;
    default:
        return WARP_SYSTEM_ERROR;
    }
}

/* HIP reports only L2, behind which MI300 and RDNA have a much larger cache. */
static size_t last_level_cache_bytes(const char *target, size_t l2_bytes) {
    warp_device model = {0};
    bool known = gpu_model_describe(target, &model) == WARP_OK;
    return known && model.info.cache_bytes > l2_bytes ? model.info.cache_bytes : l2_bytes;
}

static hipError_t describe(warp_device *device) {
    warp_device_info *info = &device->info;
    hipDeviceProp_t card;
    int driver_version = 0;
    hipError_t error = hipGetDeviceProperties(&card, info->index);
    if (!error)
        error = hipDriverGetVersion(&driver_version);
    if (error)
        return error;
    /* Code for plain "gfx90a" runs whatever features follow, as in "gfx90a:sramecc+:xnack-". */
    card.gcnArchName[strcspn(card.gcnArchName, ":")] = '\0';
    snprintf(info->target, sizeof info->target, "%.31s", card.gcnArchName);
    snprintf(info->name, sizeof info->name, "%.127s", card.name[0] ? card.name : card.gcnArchName);
    snprintf(info->driver, sizeof info->driver, "HIP %d", driver_version);
    info->warp_lanes = (uint32_t)card.warpSize;
    info->processors = (uint32_t)card.multiProcessorCount;
    info->max_block_threads = (uint32_t)card.maxThreadsPerBlock;
    info->max_processor_threads = (uint32_t)card.maxThreadsPerMultiProcessor;
    info->max_grid_blocks = AMD_MAX_GRID_BLOCKS;
    info->clock_khz = (uint32_t)card.clockRate;
    info->max_block_shared_bytes = card.sharedMemPerBlock;
    info->cache_bytes = last_level_cache_bytes(info->target, (size_t)card.l2CacheSize);
    info->memory_bytes = card.totalGlobalMem;
    return hipSuccess;
}

static warp_status prepare_kernel(warp_kernel *kernel) {
    return vendor_compiler.read_kernel(kernel);
}

static hipError_t launch(hipFunction_t kernel, warp_launch_shape shape, void **arguments,
                         hipStream_t stream) {
    return hipModuleLaunchKernel(kernel, shape.blocks, 1, 1, shape.threads, 1, 1,
                                 (unsigned)shape.shared_bytes, stream, arguments, NULL);
}

const vendor_runtime_calls vendor = {
    .name = "HIP",
    .status_of = status_of,
    .error_text = hipGetErrorString,
    .take_last_error = hipGetLastError,
    .device_count = hipGetDeviceCount,
    .get_device = hipGetDevice,
    .set_device = hipSetDevice,
    .pci_bus_id = hipDeviceGetPCIBusId,
    .describe = describe,
    .device_wait = hipDeviceSynchronize,
    .alloc = hipMalloc,
    .free = hipFree,
    .copy = hipMemcpy,
    .to_device = hipMemcpyHostToDevice,
    .to_host = hipMemcpyDeviceToHost,
    .fill = hipMemset,
    .stream_create = hipStreamCreate,
    .stream_destroy = hipStreamDestroy,
    .stream_wait = hipStreamSynchronize,
    .event_create = hipEventCreate,
    .event_destroy = hipEventDestroy,
    .event_record = hipEventRecord,
    .event_wait = hipEventSynchronize,
    .event_elapsed_ms = hipEventElapsedTime,
    .capture_begin = hipStreamBeginCapture,
    .thread_local_capture = hipStreamCaptureModeThreadLocal,
    .capture_end = hipStreamEndCapture,
    .recording_destroy = hipGraphDestroy,
    .graph_create = hipGraphInstantiateWithFlags,
    .graph_launch = hipGraphLaunch,
    .graph_destroy = hipGraphExecDestroy,
    .load = hipModuleLoadData,
    .unload = hipModuleUnload,
    .get_kernel = hipModuleGetFunction,
    .prepare_kernel = prepare_kernel,
    .occupancy = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
    .launch = launch,
};
