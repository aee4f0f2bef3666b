/* The rocprim peer, on the headers that come with ROCm. */
#include "peers/module/module.h"

const peer_library this_library = {
    .backend = WARP_HIP,
    .header = "rocprim.hpp",
    .source_name = "instance.cpp",
    .compiler_variable = "REDUCE_BENCH_HIPCC",
    .compilers = {"hipcc", "/opt/rocm/bin/hipcc"},
    .target_option = "--offload-arch=",
    .options = (const char *const[]){"-std=c++17", "-O3", "-DNDEBUG", "-shared", "-fPIC",
                                     "-fvisibility=hidden", NULL},
};
