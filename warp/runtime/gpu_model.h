/* Published limits of known GPUs, for planning without the card: compile targets and emulators. */
#ifndef WARP_GPU_MODEL_H
#define WARP_GPU_MODEL_H

#include "backend.h"

enum {
    GPU_VECTOR_BYTES = 16,
    /* AMD counts a grid in threads, in 32 bits. This many blocks fit at any block size. */
    AMD_MAX_GRID_BLOCKS = UINT32_MAX / 1024
};

/* Fills in name, target, limits and WARP_FEATURE_WARPS and _CLUSTERS. An unknown target gives
 * INVALID_ARGUMENT and lists the known ones. */
warp_status gpu_model_describe(const char *target, warp_device *device);
/* The backend that compiles for `target`. */
warp_status gpu_model_backend(const char *target, warp_backend *backend);
/* A backend's occupancy, from the device's info and the kernel's resources. */
warp_status gpu_model_occupancy(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                uint32_t *blocks_per_processor);

#endif
