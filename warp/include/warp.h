/* Warp primitives for kernels, right at 32 and 64 lanes. One kernel source is C++ under nvcc,
 * NVRTC, hipcc and hipRTC, and C on the emulators. docs/primitives.md is the reference. */
#ifndef WARP_H
#define WARP_H

#include "warp/types.h"

/* The dialect: how kernels, memory accesses and single instructions are spelled. */
#if defined(WARP_EMULATED_LANES)
#include "warp/emulator.h"
#elif defined(__HIP__)
#include "warp/hip.h"
#elif defined(__CUDACC__)
#include "warp/cuda.h"
#else
#error "warp.h is for kernels: compile with nvcc, hipcc or warp_module_compile"
#endif

#include "warp/group.h"

/* The vendor's instruction sequences, which its emulator runs unchanged. */
#ifdef WARP_VENDOR_NVIDIA
#include "warp/nvidia.h"
#else
#include "warp/amd.h"
#endif

#include "warp/numbers.h"

#include "warp/elements.h"

#include "warp/shuffle.h"
#include "warp/vote.h"

#include "warp/reduce.h"
#include "warp/scan.h"

#include "warp/block.h"

/* Ends the calling thread. The name that it mentions exists in a kernel's own body alone. */
#define WARP_TERMINATE()                                                         \
    do {                                                                         \
        WARP_REFUSE_IN_LAMBDA(void) warp_terminate_is_only_legal_in_kernel_body; \
        return;                                                                  \
    } while (0)

#endif
