/* The cub peer. Each instance has its own copy of the CUDA Runtime, nvcc's default, so it needs no
 * library path; all copies share the device's primary context, and with it memory and streams. */
#include "peers/module/module.h"

const peer_library this_library = {
    .backend = WARP_CUDA,
    .header = "cub.hpp",
    .source_name = "instance.cu",
    .compiler_variable = "REDUCE_BENCH_NVCC",
    .compilers = {"nvcc", "/usr/local/cuda/bin/nvcc"},
    .target_option = "-arch=",
    .options = (const char *const[]){"-std=c++17", "-O2", "-DNDEBUG", "-DCCCL_DISABLE_NVTX",
                                     "-Werror=cross-execution-space-call", "-shared",
                                     "-Xcompiler=-fPIC,-fvisibility=hidden", NULL},
    .headers_folder = "cccl",
    .version_header = "cub/version.cuh",
    .has_reproducible_sum = true,
};
