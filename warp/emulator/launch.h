/* One launch, from its limits to its clean-up. */
#ifndef EMULATOR_LAUNCH_H
#define EMULATOR_LAUNCH_H

#include "backend.h"

warp_status emulator_launch(const warp_kernel *kernel, warp_launch_shape shape, const void *params,
                            size_t params_bytes, warp_stream stream);

#endif
