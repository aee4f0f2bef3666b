/* Published limits of known GPUs, for planning without the card: compile targets and emulators. */
#ifndef WARP_GPU_MODEL_H
#define WARP_GPU_MODEL_H

#include "backend.h"

/* Fills in name, target, limits and WARP_FEATURE_WARPS and _CLUSTERS. An unknown target gives
 * INVALID_ARGUMENT and lists the known ones. */
warp_status gpu_model_describe(const char *target, warp_device *device);
/* A backend's occupancy, from the device's info and the kernel's resources. */
warp_status gpu_model_occupancy(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                uint32_t *blocks_per_processor);

#endif
