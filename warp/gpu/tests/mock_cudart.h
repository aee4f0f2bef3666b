/* A stand-in for the CUDA Runtime with two H100s. A program that exports these functions takes
 * over the cuda module's calls. It runs no kernel, but holds the host code to the runtime's rules.
 */
#ifndef WARP_MOCK_CUDART_H
#define WARP_MOCK_CUDART_H

#include <cuda_runtime_api.h>

typedef struct mock_launch {
    unsigned blocks, threads;
    size_t shared_bytes;
    cudaStream_t stream;
    int first_argument;
} mock_launch;

typedef struct mock_state {
    int current_device;
    int working_device; /* work on any other one fails */
    int live_objects;
    int unfinished_copies;
    int cluster_blocks; /* of the kernels that it loads */
    int graph_launches;
    cudaError_t next_error, last_error;
    mock_launch launch;
} mock_state;

extern mock_state mock;

#endif
