/* An entry is the image and then a seal, which ties its bytes to its key. Entries appear by rename,
 * so readers need no lock. They are spread over folders by the key's first digit, and each folder
 * keeps to its share of the size limit, so a store scans only a part of the cache. */
#include "cache.h"

#include "files.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FOLDERS = 16, KEY_DIGITS = 32, DEFAULT_LIMIT_MIB = 1024, PATH_BYTES = PATH_MAX - 8 };

typedef struct entry_seal {
    cache_key key;
    uint64_t checksum;
} entry_seal;

typedef struct entry_use {
    char name[KEY_DIGITS + 8];
    struct timespec time;
    uint64_t bytes;
} entry_use;

static void hash_text(XXH3_state_t *state, const char *text) {
    XXH3_128bits_update(state, text, strlen(text) + 1);
}

cache_key cache_key_of(const char *toolchain, const warp_source *source) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    hash_text(&state, toolchain);
    for (size_t i = 0; i <= source->include_count; i++) {
        const warp_file *file = i ? &source->includes[i - 1] : &source->main;
        hash_text(&state, file->name);
        hash_text(&state, file->text);
    }
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return (cache_key){hash.high64, hash.low64};
}

static entry_seal seal_of(cache_key key, warp_blob image) {
    return (entry_seal){key, XXH3_64bits(image.data, image.bytes)};
}

static uint64_t limit_bytes(void) {
    const char *text = secure_getenv("WARP_CACHE_MIB");
    char *end = NULL;
    unsigned long long mib = text ? strtoull(text, &end, 10) : 0;
    return (text && end != text && !*end && mib <= UINT32_MAX ? mib : DEFAULT_LIMIT_MIB) << 20;
}

/* False if there is to be no cache. */
static bool entry_path(cache_key key, char path[PATH_BYTES]) {
    const char *base = secure_getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || base[0] != '/') {
        base = secure_getenv("HOME");
        below = "/.cache";
    }
    return base && base[0] == '/' && limit_bytes() > 0 &&
           snprintf(path, PATH_BYTES, "%s%s/reduce-bench/kernels/%x/%016" PRIx64 "%016" PRIx64,
                    base, below, (unsigned)(key.high >> 60), key.high, key.low) < PATH_BYTES;
}

/* An entry is code that this process will run, so nobody else may have written it. */
static bool is_trusted(int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == geteuid() &&
           !(file.st_mode & (S_IWGRP | S_IWOTH)) && (uint64_t)file.st_size <= limit_bytes();
}

static bool remove_seal(cache_key key, warp_blob *entry) {
    if (entry->bytes <= sizeof(entry_seal))
        return false;
    entry->bytes -= sizeof(entry_seal);
    entry_seal seal = seal_of(key, *entry);
    return memcmp((char *)entry->data + entry->bytes, &seal, sizeof seal) == 0;
}

bool cache_fetch(cache_key key, warp_blob *image) {
    char path[PATH_BYTES];
    if (!entry_path(key, path))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    warp_blob entry = {0};
    bool hit =
        is_trusted(descriptor) && file_read_all(descriptor, &entry) && remove_seal(key, &entry);
    if (hit) {
        futimens(descriptor, NULL);
        *image = entry;
    } else {
        free(entry.data);
    }
    close(descriptor);
    return hit;
}

static int newest_first(const void *left, const void *right) {
    struct timespec a = ((const entry_use *)left)->time, b = ((const entry_use *)right)->time;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* Entries, and the drafts of writers that were killed; never another file. */
static int is_ours(const struct dirent *file) {
    return strspn(file->d_name, "0123456789abcdef") == KEY_DIGITS &&
           strlen(file->d_name) < sizeof((entry_use *)NULL)->name;
}

static void evict_least_used(int folder) {
    struct dirent **names = NULL;
    int count = scandirat(folder, ".", &names, is_ours, NULL);
    entry_use *uses = count > 0 ? calloc((size_t)count, sizeof *uses) : NULL;
    size_t found = 0;
    for (int i = 0; i < count; i++) {
        struct stat file;
        if (uses && fstatat(folder, names[i]->d_name, &file, AT_SYMLINK_NOFOLLOW) == 0) {
            uses[found] = (entry_use){.time = file.st_mtim, .bytes = (uint64_t)file.st_size};
            memcpy(uses[found++].name, names[i]->d_name, strlen(names[i]->d_name));
        }
        free(names[i]);
    }
    free(names);
    if (found > 0)
        qsort(uses, found, sizeof *uses, newest_first);
    uint64_t share_bytes = limit_bytes() / FOLDERS, total_bytes = 0;
    for (size_t i = 0; i < found; i++)
        if ((total_bytes += uses[i].bytes) > share_bytes)
            unlinkat(folder, uses[i].name, 0);
    free(uses);
}

void cache_store(cache_key key, warp_blob image) {
    char path[PATH_BYTES], draft[PATH_MAX];
    if (!entry_path(key, path) || !file_make_parents(path))
        return;
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return;
    entry_seal seal = seal_of(key, image);
    bool written = file_write_all(descriptor, image.data, image.bytes) &&
                   file_write_all(descriptor, &seal, sizeof seal);
    if (close(descriptor) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);

    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        evict_least_used(folder);
        close(folder);
    }
}
