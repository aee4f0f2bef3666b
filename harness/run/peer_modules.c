#include "run/peer_modules.h"

#include "support/memory.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const peer_entry peers[] = {
#define PEER_ENTRY(name, backend) {#name, backend},
    PEERS(PEER_ENTRY)
#undef PEER_ENTRY
};

const peer_entry *peer_at(size_t index) {
    return index < COUNT_OF(peers) ? &peers[index] : NULL;
}

const peer_entry *peer_named(const char *strategy) {
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        if (strcmp(peers[i].name, strategy) == 0)
            return &peers[i];
    return NULL;
}

/* Beside libreduce, which an address inside it gives away. */
static char *module_path(const peer_entry *peer) {
    Dl_info library = {.dli_fname = ""};
    dladdr(reduce_op_name(REDUCE_SUM), &library);
    char *library_path = text_copy(library.dli_fname);
    char *path = text_format("%s/libpeer_%s.so", dirname(library_path), peer->name);
    free(library_path);
    return path;
}

bool peer_is_built(const peer_entry *peer) {
    char *path = module_path(peer);
    bool built = access(path, F_OK) == 0;
    free(path);
    return built;
}

warp_status peer_load(const peer_entry *peer, const warp_device *device, const peer_calls **calls) {
    if (warp_device_describe(device)->backend != peer->backend)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s needs a %s device", peer->name,
                         warp_backend_name(peer->backend));
    if (!peer_is_built(peer))
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "this build has no %s module", peer->name);
    char *path = module_path(peer);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    *calls = module ? dlsym(module, PEER_SYMBOL) : NULL;
    if (!*calls)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "the %s module does not load: %s", peer->name,
                         dlerror());
    return WARP_OK;
}
