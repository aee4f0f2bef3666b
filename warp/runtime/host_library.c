/* Loads a shared library from memory: no file to race on, and no matter if /tmp is noexec. */
#include "files.h"
#include "host_compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PATH_BYTES = PATH_MAX + 256 };

/* dlopen takes a path that it has seen for the library that it loaded then, and descriptors are
 * reused. So each path spells a serial number in binary, as "/" and "/.". */
static bool unique_path(int descriptor, char path[PATH_BYTES]) {
    static atomic_uint_fast64_t loads;
    if (!realpath("/proc/self/fd", path))
        return false;
    char *end = path + strlen(path);
    for (uint64_t serial = ++loads; serial; serial >>= 1)
        end = stpcpy(end, serial & 1 ? "/." : "/");
    snprintf(end, 16, "/%d", descriptor);
    return true;
}

warp_status host_library_load(warp_module *module) {
    int descriptor = memfd_create("warp-kernel", MFD_CLOEXEC);
    char path[PATH_BYTES];
    const char *problem = NULL;
    errno = 0;
    if (descriptor < 0 || !file_write_all(descriptor, module->image.data, module->image.bytes) ||
        !unique_path(descriptor, path))
        problem = strerror(errno);
    else if (!(module->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)))
        problem = dlerror();
    warp_status status = status_of_errno(errno, WARP_COMPILE_FAILED);
    if (descriptor >= 0)
        close(descriptor);
    return problem ? warp_fail(status, "a kernel does not load: %s", problem) : WARP_OK;
}

void host_library_unload(warp_module *module) {
    dlclose(module->handle);
}

void *host_library_symbol(const warp_module *module, const char *name) {
    /* dlsym also searches the libraries that this one needs, such as libm. */
    void *symbol = dlsym(module->handle, name), *own = NULL, *holder = NULL;
    Dl_info info;
    dlinfo(module->handle, RTLD_DI_LINKMAP, &own);
    return symbol && dladdr1(symbol, &info, &holder, RTLD_DL_LINKMAP) && holder != own ? NULL
                                                                                       : symbol;
}
