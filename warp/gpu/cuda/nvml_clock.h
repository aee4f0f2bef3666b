#ifndef WARP_NVML_CLOCK_H
#define WARP_NVML_CLOCK_H

#include "backend.h"

/* The multiprocessors' clock now; 0 without the driver's management library. */
uint32_t nvml_clock_khz(warp_device *device);

#endif
