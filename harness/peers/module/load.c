/* Gets an instance: from those loaded, from the runtime's cache on disk, or from the compiler. */
#include "peers/module/module.h"
#include "peers/module/toolchain.h"
#include "support/memory.h"

#include "cache.h"
#include "host_compiler.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

extern const warp_file instance_files[];
extern const size_t instance_files_count;

typedef struct loaded_instance {
    cache_key key;
    const peer_instance *instance;
} loaded_instance;

static pthread_mutex_t loaded_lock = PTHREAD_MUTEX_INITIALIZER;
static loaded_instance *loaded;
static size_t loaded_count;

static const peer_instance *find_loaded(cache_key key) {
    const peer_instance *instance = NULL;
    pthread_mutex_lock(&loaded_lock);
    for (size_t i = 0; i < loaded_count && !instance; i++)
        if (memcmp(&loaded[i].key, &key, sizeof key) == 0)
            instance = loaded[i].instance;
    pthread_mutex_unlock(&loaded_lock);
    return instance;
}

static warp_status load(cache_key key, warp_blob image, const peer_instance **instance) {
    warp_module library = {.image = image};
    WARP_TRY(host_library_load(&library));
    const peer_instance *(*describe)(void);
    *(void **)&describe = host_library_symbol(&library, PEER_INSTANCE_SYMBOL);
    if (!describe)
        return warp_fail(WARP_COMPILE_FAILED, "an instance lacks %s", PEER_INSTANCE_SYMBOL);
    *instance = describe();
    pthread_mutex_lock(&loaded_lock);
    loaded = grow(loaded, loaded_count, sizeof *loaded);
    loaded[loaded_count++] = (loaded_instance){key, *instance};
    pthread_mutex_unlock(&loaded_lock);
    return WARP_OK;
}

static warp_status obtain(const warp_source *source, const char *target_option,
                          const peer_instance **instance) {
    const char *toolchain;
    WARP_TRY(toolchain_identify(&toolchain));
    char *identity = text_format("%s\n%s", toolchain, target_option);
    cache_key key = cache_key_of(identity, source);
    free(identity);
    *instance = find_loaded(key);
    if (*instance)
        return WARP_OK;
    warp_blob image = {0};
    if (!cache_fetch(key, &image)) {
        WARP_TRY(toolchain_compile(source, target_option, &image));
        cache_store(key, image);
    }
    warp_status status = load(key, image, instance);
    free(image.data);
    return status;
}

warp_status instance_load(const char *prelude, const char *target, const peer_instance **instance) {
    char *text = text_format("%s#include \"%s\"\n", prelude, this_library.header);
    char *target_option = text_format("%s%s", this_library.target_option, target);
    warp_source source = {{this_library.source_name, text}, instance_files, instance_files_count};
    warp_status status = obtain(&source, target_option, instance);
    free(target_option);
    free(text);
    return status;
}
