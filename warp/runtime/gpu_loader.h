/* Loads the cuda and hip backends, which lie beside libwarp if their toolkits were found. */
#ifndef WARP_GPU_LOADER_H
#define WARP_GPU_LOADER_H

#include "backend.h"

/* NULL, with a message, if the module or a library that it needs is absent. It stays loaded. */
const gpu_module *gpu_module_load(warp_backend backend);

#endif
