/* The system's C compiler, which builds kernels for cpu and the emulators as shared libraries. */
#ifndef WARP_HOST_COMPILER_H
#define WARP_HOST_COMPILER_H

#include "backend.h"

/* `options` is NULL-terminated. Fills in info.compiler and toolchain. */
warp_status host_compiler_identify(warp_device *device, const char *const *options);
/* `options` reach the compile step alone, so -fsanitize=thread links no runtime. Diagnostics and
 * __FILE__ give the files' own names. */
warp_status host_compiler_build(const warp_source *source, const char *const *options,
                                warp_blob *image);

/* A backend's load and unload. */
warp_status host_library_load(warp_module *module);
void host_library_unload(warp_module *module);
/* NULL if the library lacks it. */
void *host_library_symbol(const warp_module *module, const char *name);

#endif
