#ifndef WARP_CUBIN_H
#define WARP_CUBIN_H

#include "backend.h"

/* Fills in resources and max_threads from the module's image, with no driver. */
warp_status cubin_read_kernel(warp_kernel *kernel);

#endif
