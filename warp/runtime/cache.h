/* Compiled images on disk, shared by the user's processes. It is only ever a short cut: an entry
 * that is missing, damaged or another user's is a miss, and a store that fails is forgotten. */
#ifndef WARP_CACHE_H
#define WARP_CACHE_H

#include "backend.h"

typedef struct cache_key {
    uint64_t high, low;
} cache_key;

cache_key cache_key_of(const char *toolchain, const warp_source *source);
bool cache_fetch(cache_key key, warp_blob *image);
void cache_store(cache_key key, warp_blob image);

#endif
