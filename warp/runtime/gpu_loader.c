#include "gpu_loader.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char own_path[PATH_MAX];
static const char *own_folder = "";

/* At load time, since the path may be relative to a working directory that the program leaves. */
__attribute__((constructor)) static void locate_own_folder(void) {
    Dl_info self;
    if (dladdr(own_path, &self) && realpath(self.dli_fname, own_path))
        own_folder = dirname(own_path);
}

const gpu_module *gpu_module_load(warp_backend backend) {
    const char *name = warp_backend_name(backend);
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/libwarp_%s.so", own_folder, name);
    if (access(path, F_OK) != 0) {
        warp_fail(WARP_NO_DEVICE, "this build has no %s backend: its toolkit was not found", name);
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const gpu_module *module = library ? dlsym(library, "warp_gpu_module") : NULL;
    if (!module)
        warp_fail(WARP_NO_DEVICE, "the %s backend does not load: %s", name, dlerror());
    return module;
}
