/* Finds the peers, which are optional modules. */
#ifndef HARNESS_PEER_MODULES_H
#define HARNESS_PEER_MODULES_H

#include "peers/peer.h"

typedef struct peer_entry {
    const char *name;
    warp_backend backend;
} peer_entry;

/* NULL past the last, and for a strategy that is no peer. */
const peer_entry *peer_at(size_t index);
const peer_entry *peer_named(const char *strategy);

bool peer_is_built(const peer_entry *peer);
/* UNSUPPORTED_FEATURE, with the reason, if it is absent or not for this device. The module stays
 * loaded, since vendors' runtimes do not survive its unloading. */
warp_status peer_load(const peer_entry *peer, const warp_device *device, const peer_calls **calls);
/* Any library behind the same interface; it stays loaded too. */
warp_status peer_load_path(const char *path, const peer_calls **calls);

#endif
