/* NVRTC, straight to a cubin, so that the driver has nothing left to compile. */
#include "cubin.h"
#include "vendor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const options[] = {
    "--std=c++17",
    "--fmad=false",
    "--minimal",
    "--generate-line-info", /* for compute-sanitizer and Nsight; the code is the same */
    "--disable-warnings",   /* they would push errors out of the message */
    "--no-source-include",  /* never read the working directory */
#if CUDART_VERSION >= 12090
    "--no-cache", /* NVRTC's own starts the driver */
#endif
    NULL};

static bool knows_target(const char *target) {
    int count = 0, known[128];
    if (nvrtcGetNumSupportedArchs(&count) || (size_t)count > sizeof known / sizeof *known ||
        nvrtcGetSupportedArchs(known))
        return true;
    long wanted = strtol(target + strlen("sm_"), NULL, 10);
    while (count > 0 && known[count - 1] != wanted)
        count--;
    return count > 0;
}

static warp_status identify(warp_device_info *info) {
    int major = 0, minor = 0;
    nvrtcVersion(&major, &minor);
    snprintf(info->compiler, sizeof info->compiler, "NVRTC %d.%d", major, minor);
    return knows_target(info->target) ? WARP_OK : compiler_lacks_target(info);
}

const vendor_compiler_calls vendor_compiler = {
    .target_option = "--gpu-architecture=",
    .options = options,
    .identify = identify,
    .code_generator = (const void *)nvrtcCompileProgram,
    .error_text = nvrtcGetErrorString,
    .create = nvrtcCreateProgram,
    .compile = nvrtcCompileProgram,
    .log_bytes = nvrtcGetProgramLogSize,
    .log = nvrtcGetProgramLog,
    .image_bytes = nvrtcGetCUBINSize,
    .image = nvrtcGetCUBIN,
    .destroy = nvrtcDestroyProgram,
    .read_kernel = cubin_read_kernel,
};
