/* The CUDA Runtime. Its calls take a cudaKernel_t wherever they take a kernel's address. */
#include "gpu.h"

#include <stdio.h>

enum { PORTABLE_CLUSTER_BLOCKS = 8 };

static warp_status status_of(cudaError_t error) {
    switch (error) {
    case cudaErrorMemoryAllocation:
        return WARP_OUT_OF_MEMORY;
    case cudaErrorInvalidValue:
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidClusterSize:
    case cudaErrorInvalidResourceHandle:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorSymbolNotFound:
        return WARP_INVALID_ARGUMENT;
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout:
    case cudaErrorMisalignedAddress:
        return WARP_KERNEL_FAULT;
    default:
        return WARP_SYSTEM_ERROR;
    }
}

static void name_driver(warp_device_info *info, int version) {
    char release[32] = "";
    FILE *file = fopen("/sys/module/nvidia/version", "re");
    bool known = file && fscanf(file, "%31s", release) == 1;
    if (file)
        fclose(file);
    snprintf(info->driver, sizeof info->driver, "%s%sCUDA %d.%d", release, known ? ", " : "",
             version / 1000, version % 1000 / 10);
}

static cudaError_t describe(warp_device *device) {
    warp_device_info *info = &device->info;
    struct cudaDeviceProp card;
    int driver_version = 0, clock_khz = 0;
    cudaError_t error = cudaGetDeviceProperties(&card, info->index);
    if (!error)
        error = cudaDriverGetVersion(&driver_version);
    if (!error)
        error = cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, info->index);
    if (error)
        return error;
    snprintf(info->name, sizeof info->name, "%.127s", card.name);
    snprintf(info->target, sizeof info->target, "sm_%d%d", card.major, card.minor);
    name_driver(info, driver_version);
    info->warp_lanes = (uint32_t)card.warpSize;
    info->processors = (uint32_t)card.multiProcessorCount;
    info->max_block_threads = (uint32_t)card.maxThreadsPerBlock;
    info->max_processor_threads = (uint32_t)card.maxThreadsPerMultiProcessor;
    info->max_grid_blocks = (uint32_t)card.maxGridSize[0];
    info->clock_khz = (uint32_t)clock_khz;
    info->max_block_shared_bytes = card.sharedMemPerBlockOptin;
    info->cache_bytes = (size_t)card.l2CacheSize;
    info->memory_bytes = card.totalGlobalMem;
    if (card.clusterLaunch)
        device->features |= feature_bit(WARP_FEATURE_CLUSTERS);
    return cudaSuccess;
}

static cudaError_t load(cudaLibrary_t *library, const void *image) {
    return cudaLibraryLoadData(library, image, NULL, NULL, 0, NULL, NULL, 0);
}

static warp_status prepare_kernel(warp_kernel *kernel) {
    /* Asking for the attributes loads the kernel now. Under lazy loading its first launch would,
     * which waits for the whole device. */
    struct cudaFuncAttributes found;
    WARP_TRY(gpu_check(cudaFuncGetAttributes(&found, kernel->handle), kernel->name));
    kernel->max_threads = (uint32_t)found.maxThreadsPerBlock;
    kernel->resources = (warp_kernel_resources){.registers = (uint32_t)found.numRegs,
                                                .static_shared_bytes = found.sharedSizeBytes,
                                                .spill_bytes = found.localSizeBytes};
    size_t block_bytes = kernel->module->device->info.max_block_shared_bytes;
    cudaError_t error =
        cudaFuncSetAttribute(kernel->handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             (int)(block_bytes - found.sharedSizeBytes));
    if (!error && found.requiredClusterWidth > PORTABLE_CLUSTER_BLOCKS)
        error =
            cudaFuncSetAttribute(kernel->handle, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    return gpu_check(error, kernel->name);
}

static cudaError_t occupancy(int *blocks, cudaKernel_t kernel, int threads, size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}

static cudaError_t launch(cudaKernel_t kernel, warp_launch_shape shape, void **arguments,
                          cudaStream_t stream) {
    return cudaLaunchKernel(kernel, (dim3){shape.blocks, 1, 1}, (dim3){shape.threads, 1, 1},
                            arguments, shape.shared_bytes, stream);
}

const vendor_runtime_calls vendor = {
    .name = "CUDA",
    .status_of = status_of,
    .error_text = cudaGetErrorString,
    .take_last_error = cudaGetLastError,
    .device_count = cudaGetDeviceCount,
    .get_device = cudaGetDevice,
    .set_device = cudaSetDevice,
    .pci_bus_id = cudaDeviceGetPCIBusId,
    .describe = describe,
    .device_wait = cudaDeviceSynchronize,
    .alloc = cudaMalloc,
    .free = cudaFree,
    .copy = cudaMemcpy,
    .to_device = cudaMemcpyHostToDevice,
    .to_host = cudaMemcpyDeviceToHost,
    .fill = cudaMemset,
    .stream_create = cudaStreamCreate,
    .stream_destroy = cudaStreamDestroy,
    .stream_wait = cudaStreamSynchronize,
    .event_create = cudaEventCreate,
    .event_destroy = cudaEventDestroy,
    .event_record = cudaEventRecord,
    .event_wait = cudaEventSynchronize,
    .event_elapsed_ms = cudaEventElapsedTime,
    .capture_begin = cudaStreamBeginCapture,
    .thread_local_capture = cudaStreamCaptureModeThreadLocal,
    .capture_end = cudaStreamEndCapture,
    .recording_destroy = cudaGraphDestroy,
    .graph_create = cudaGraphInstantiateWithFlags,
    .graph_launch = cudaGraphLaunch,
    .graph_destroy = cudaGraphExecDestroy,
    .load = load,
    .unload = cudaLibraryUnload,
    .get_kernel = cudaLibraryGetKernel,
    .prepare_kernel = prepare_kernel,
    .occupancy = occupancy,
    .launch = launch,
};
