/* Compiling through the cache, and finding a module's kernels. */
#include "cache.h"
#include "require.h"

#include <stdlib.h>
#include <string.h>

extern const warp_file warp_headers[];
extern const size_t warp_headers_count;

/* Names become paths in a temporary folder, which they must not leave. */
static bool is_plain_path(const char *name) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                  "0123456789_-+. /";
    size_t length = strlen(name);
    return length > 0 && length < 256 && strspn(name, allowed) == length && name[0] != '/' &&
           name[length - 1] != '/' && !strstr(name, "..");
}

/* A file given twice is kept once. */
static warp_status add_file(warp_file *files, size_t *count, warp_file file) {
    if (!file.name || !file.text)
        return warp_fail(WARP_INVALID_ARGUMENT, "a source file lacks its name or its text");
    if (!is_plain_path(file.name))
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "a source file's name must be a relative path of letters, digits, spaces "
                         "and \"_-+.\", without \"..\"");
    for (size_t i = 0; i < *count; i++) {
        if (strcmp(files[i].name, file.name) != 0)
            continue;
        if (strcmp(files[i].text, file.text) == 0)
            return WARP_OK;
        return warp_fail(WARP_INVALID_ARGUMENT, "two source files are named %s", file.name);
    }
    files[(*count)++] = file;
    return WARP_OK;
}

/* `files` has room for the main file, its includes and warp's headers. */
static warp_status add_headers(const warp_source *given, warp_file *files, warp_source *whole) {
    size_t count = 0;
    WARP_TRY(add_file(files, &count, given->main));
    for (size_t i = 0; i < given->include_count; i++)
        WARP_TRY(add_file(files, &count, given->includes[i]));
    for (size_t i = 0; i < warp_headers_count; i++)
        WARP_TRY(add_file(files, &count, warp_headers[i]));
    *whole = (warp_source){files[0], files + 1, count - 1};
    return WARP_OK;
}

static warp_status build_and_load(warp_module *module, const warp_source *given, warp_file *files) {
    warp_device *device = module->device;
    warp_source source;
    WARP_TRY(add_headers(given, files, &source));
    cache_key key = cache_key_of(device->toolchain, &source);
    if (!cache_fetch(key, &module->image)) {
        WARP_TRY(device->calls->compile(device, &source, &module->image));
        cache_store(key, module->image);
    }
    return device->calls->load ? device->calls->load(module) : WARP_OK;
}

warp_status warp_module_compile(warp_device *device, const warp_source *source,
                                warp_module **module) {
    REQUIRE(module != NULL);
    *module = NULL;
    REQUIRE(device != NULL && source != NULL);
    REQUIRE(source->includes != NULL || source->include_count == 0);
    warp_file *files = calloc(1 + source->include_count + warp_headers_count, sizeof *files);
    warp_module *made = malloc(sizeof *made);
    if (made)
        *made = (warp_module){.device = device, .kernels_lock = PTHREAD_MUTEX_INITIALIZER};
    warp_status status = files && made ? build_and_load(made, source, files) : out_of_host_memory();
    free(files);
    if (status == WARP_OK) {
        *module = made;
    } else if (made) {
        free(made->image.data);
        free(made);
    }
    return status;
}

void warp_module_destroy(warp_module *module) {
    if (!module)
        return;
    if (module->device->calls->unload)
        module->device->calls->unload(module);
    for (warp_kernel *kernel = module->kernels, *next = NULL; kernel; kernel = next) {
        next = kernel->next;
        free(kernel);
    }
    pthread_mutex_destroy(&module->kernels_lock);
    free(module->image.data);
    free(module);
}

const void *warp_module_image(const warp_module *module, size_t *bytes) {
    if (bytes)
        *bytes = module ? module->image.bytes : 0;
    return module ? module->image.data : NULL;
}

static warp_status find_or_add_kernel(warp_module *module, const char *name, warp_kernel **found) {
    for (*found = module->kernels; *found; *found = (*found)->next)
        if (strcmp((*found)->name, name) == 0)
            return WARP_OK;
    size_t name_bytes = strlen(name) + 1;
    warp_kernel *kernel = malloc(sizeof *kernel + name_bytes);
    if (!kernel)
        return out_of_host_memory();
    *kernel = (warp_kernel){
        .module = module, .next = module->kernels, .name = memcpy(kernel + 1, name, name_bytes)};
    warp_status status = module->device->calls->find_kernel(kernel);
    if (status == WARP_OK)
        *found = module->kernels = kernel;
    else
        free(kernel);
    return status;
}

warp_status warp_module_kernel(warp_module *module, const char *name, warp_kernel **kernel) {
    REQUIRE(kernel != NULL);
    *kernel = NULL;
    REQUIRE(module != NULL && name != NULL);
    pthread_mutex_lock(&module->kernels_lock);
    warp_status status = find_or_add_kernel(module, name, kernel);
    pthread_mutex_unlock(&module->kernels_lock);
    return status;
}

warp_kernel_resources warp_kernel_describe(const warp_kernel *kernel) {
    return kernel ? kernel->resources : (warp_kernel_resources){0};
}
