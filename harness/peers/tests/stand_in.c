/* A peer on the cpu backend, which runs all of a module and its instances but the vendor's calls.
 * nvcc builds it for the sake of CUDA's half types. */
#include "peers/module/module.h"

const peer_library this_library = {
    .backend = WARP_CPU,
    .header = "stand_in.hpp",
    .source_name = "instance.cu",
    .compiler_variable = "REDUCE_BENCH_NVCC",
    .compilers = {"nvcc", "/usr/local/cuda/bin/nvcc"},
    .target_option = "-DHOST_",
    .options = (const char *const[]){"-std=c++17", "-O1", "-shared",
                                     "-Xcompiler=-fPIC,-fvisibility=hidden", NULL},
};
