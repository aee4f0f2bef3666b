#include "mock_cudart.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STATIC_SHARED_BYTES = 400,
    DEFAULT_SHARED_BYTES = 48 << 10,
    OPT_IN_SHARED_BYTES = 227 << 10
};

mock_state mock;

static struct {
    bool loaded, large_clusters;
    size_t dynamic_shared_bytes;
} only_kernel;

static cudaStream_t captured;

/* The result of a call on the current device, which is `error` unless `valid`. */
static cudaError_t outcome(bool valid, cudaError_t error) {
    if (mock.next_error)
        error = mock.next_error;
    else if (mock.current_device != mock.working_device)
        error = cudaErrorInvalidDevice;
    else if (valid)
        return cudaSuccess;
    mock.next_error = cudaSuccess;
    return mock.last_error = error;
}

static cudaError_t check(bool valid) {
    return outcome(valid, cudaErrorInvalidValue);
}

static cudaError_t create(void *handle, size_t bytes) {
    cudaError_t error = outcome(bytes < 1 << 30, cudaErrorMemoryAllocation);
    if (!error) {
        *(void **)handle = malloc(bytes);
        mock.live_objects++;
    }
    return error;
}

static cudaError_t destroy(void *handle) {
    mock.live_objects -= handle != NULL;
    free(handle);
    return check(true);
}

/* The parameters keep the header's order but not its names. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cudaError_t cudaGetLastError(void) {
    cudaError_t error = mock.last_error;
    mock.last_error = cudaSuccess;
    return error;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 2;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = mock.current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    mock.current_device = device;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = 13010;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *card, int device) {
    *card = (struct cudaDeviceProp){.name = "Mock H100",
                                    .major = 9,
                                    .warpSize = 32,
                                    .multiProcessorCount = 130 + device,
                                    .maxThreadsPerBlock = 1024,
                                    .maxThreadsPerMultiProcessor = 2048,
                                    .maxGridSize = {0x7fffffff, 65535, 65535},
                                    .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
                                    .sharedMemPerBlockOptin = OPT_IN_SHARED_BYTES,
                                    .clusterLaunch = 1};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    *value = 1980000 + device;
    return attribute == cudaDevAttrClockRate ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int bytes, int device) {
    snprintf(text, (size_t)bytes, "FFFF:0%d:00.0", device);
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    return create(memory, bytes);
}

cudaError_t cudaFree(void *memory) {
    return destroy(memory);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    memcpy(to, from, bytes);
    mock.unfinished_copies += kind == cudaMemcpyHostToDevice;
    return check(true);
}

cudaError_t cudaMemset(void *memory, int value, size_t bytes) {
    memset(memory, value, bytes);
    mock.unfinished_copies++;
    return check(true);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (!stream)
        mock.unfinished_copies = 0;
    return check(true);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    captured = stream;
    return check(mode == cudaStreamCaptureModeThreadLocal);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    return stream == captured ? create(graph, 1) : check(false);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return destroy(graph);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph,
                                          unsigned long long flags) {
    return graph && !flags ? create(ready, 1) : check(false);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    mock.graph_launches++;
    mock.launch.stream = stream;
    return check(ready != NULL);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
    return destroy(ready);
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, enum cudaJitOption *jit,
                                void **jit_values, unsigned jit_count,
                                enum cudaLibraryOption *options, void **values, unsigned count) {
    bool plain = !jit && !jit_values && !jit_count && !options && !values && !count;
    only_kernel.loaded = only_kernel.large_clusters = false;
    only_kernel.dynamic_shared_bytes = DEFAULT_SHARED_BYTES - STATIC_SHARED_BYTES;
    return plain && memcmp(code, "\177ELF", 4) == 0 ? create(library, 1) : check(false);
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
    return destroy(library);
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name) {
    *kernel = (cudaKernel_t)&only_kernel;
    return outcome(library && strcmp(name, "entry") == 0, cudaErrorSymbolNotFound);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    only_kernel.loaded = true;
    *attributes = (struct cudaFuncAttributes){.sharedSizeBytes = STATIC_SHARED_BYTES,
                                              .localSizeBytes = 8,
                                              .maxThreadsPerBlock = 512,
                                              .numRegs = 24,
                                              .requiredClusterWidth = mock.cluster_blocks};
    return check(kernel == &only_kernel);
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
        only_kernel.large_clusters = value;
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        only_kernel.dynamic_shared_bytes = (size_t)value;
    return check(kernel == &only_kernel && value + STATIC_SHARED_BYTES <= OPT_IN_SHARED_BYTES);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes) {
    *blocks = shared_bytes <= only_kernel.dynamic_shared_bytes ? 1536 / threads : 0;
    return check(kernel == &only_kernel);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    mock.launch = (mock_launch){grid.x, block.x, shared_bytes, stream, *(int *)arguments[0]};
    return check(kernel == &only_kernel && only_kernel.loaded &&
                 grid.y * grid.z * block.y * block.z == 1 &&
                 shared_bytes <= only_kernel.dynamic_shared_bytes &&
                 (mock.cluster_blocks <= 8 || only_kernel.large_clusters));
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
