/* What a backend implements. The front (the public calls) validates arguments and owns the cache.
 */
#ifndef WARP_BACKEND_H
#define WARP_BACKEND_H

#include <warp_runtime.h>

typedef struct backend_calls backend_calls;

/* Bytes from malloc. */
typedef struct warp_blob {
    void *data;
    size_t bytes;
} warp_blob;

struct warp_device {
    const backend_calls *calls;
    warp_device_info info;
    uint32_t features; /* a bit for each warp_feature */
    /* All that shapes the code besides its source: compiler, options, target. Keys the cache. */
    char toolchain[1024];
    void *state; /* the backend's own */
};

struct warp_module {
    warp_device *device;
    warp_blob image;
    warp_kernel *kernels;
    void *handle; /* the backend's own */
};

struct warp_kernel {
    warp_module *module;
    warp_kernel *next;
    char *name;
    warp_kernel_resources resources;
    uint32_t max_threads;
    void *handle; /* the backend's own */
};

/* Streams, events and graphs are optional: without them, the front treats work as done on return
 * and reads the host's clock. Without upload, download and fill, memory is the host's. */
struct backend_calls {
    int (*count)(void);
    /* Given calls, info.backend and info.index, fills in the rest. */
    warp_status (*open)(warp_device *device);
    void (*close)(warp_device *device);

    warp_status (*alloc)(warp_device *device, size_t bytes, void **memory);
    void (*free)(warp_device *device, void *memory);

    /* `source` already includes warp's own headers. */
    warp_status (*compile)(warp_device *device, const warp_source *source, warp_blob *image);
    warp_status (*load)(warp_module *module);
    void (*unload)(warp_module *module);
    /* Given module and name, fills in the rest. */
    warp_status (*find_kernel)(warp_kernel *kernel);
    warp_status (*occupancy)(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes,
                             uint32_t *blocks_per_processor);
    warp_status (*launch)(const warp_kernel *kernel, warp_launch_shape shape, const void *params,
                          size_t params_bytes, warp_stream stream);
};

extern const backend_calls cpu_backend;
extern const backend_calls emulator_backend; /* emu32 and emu64 */

#endif
