#include "run/peer_modules.h"

#include "run/float_mode.h"
#include "run/modules.h"
#include "support/memory.h"

#include <dlfcn.h>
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

static char *path_of(const peer_entry *peer) {
    char *name = text_format("peer_%s", peer->name);
    char *path = module_path(name);
    free(name);
    return path;
}

bool peer_is_built(const peer_entry *peer) {
    char *path = path_of(peer);
    bool built = access(path, F_OK) == 0;
    free(path);
    return built;
}

warp_status peer_load_path(const char *path, const peer_calls **calls) {
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    float_mode_reset(); /* loading is enough, if it was linked with -ffast-math */
    *calls = module ? dlsym(module, PEER_SYMBOL) : NULL;
    if (!*calls)
        return warp_fail(WARP_SYSTEM_ERROR, "%s", dlerror());
    const peer_calls *found = *calls;
    if (!(found->create || found->create_with_constants) ||
        !(found->execute || found->execute_segments) || !found->destroy)
        return warp_fail(WARP_SYSTEM_ERROR, "%s: " PEER_SYMBOL " lacks create, execute or destroy",
                         path);
    return WARP_OK;
}

warp_status peer_load(const peer_entry *peer, const warp_device *device, const peer_calls **calls) {
    if (warp_device_describe(device)->backend != peer->backend)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s needs a %s device", peer->name,
                         warp_backend_name(peer->backend));
    if (!peer_is_built(peer))
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "this build has no %s module", peer->name);
    char *path = path_of(peer);
    warp_status status = peer_load_path(path, calls);
    free(path);
    if (status != WARP_OK)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "the %s module does not load: %s", peer->name,
                         warp_error_message());
    return WARP_OK;
}
