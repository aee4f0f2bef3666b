/* What a backend implements. The front (the public calls) validates arguments and owns the cache.
 */
#ifndef WARP_BACKEND_H
#define WARP_BACKEND_H

#include <warp_runtime.h>

#include <errno.h>
#include <pthread.h>

typedef struct backend_calls backend_calls;
typedef struct queue_calls queue_calls;

/* Bytes from malloc. */
typedef struct warp_blob {
    void *data;
    size_t bytes;
} warp_blob;

struct warp_device {
    const backend_calls *calls;
    const queue_calls *queue; /* NULL on a compile target */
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
    pthread_mutex_t kernels_lock;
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

/* Copies, streams, events and graphs. Events and graphs are the backend's own handles. */
struct queue_calls {
    warp_status (*upload)(warp_device *device, void *memory, const void *host, size_t bytes);
    warp_status (*download)(warp_device *device, void *host, const void *memory, size_t bytes);
    warp_status (*fill)(warp_device *device, void *memory, uint8_t value, size_t bytes);

    warp_status (*stream_create)(warp_device *device, warp_stream *stream);
    void (*stream_destroy)(warp_device *device, warp_stream stream);
    warp_status (*stream_wait)(warp_device *device, warp_stream stream);
    warp_status (*device_wait)(warp_device *device);

    warp_status (*event_create)(warp_device *device, void **event);
    void (*event_destroy)(warp_device *device, void *event);
    warp_status (*event_record)(warp_device *device, void *event, warp_stream stream);
    warp_status (*event_elapsed_ns)(warp_device *device, void *start, void *stop, double *ns);

    warp_status (*capture_begin)(warp_device *device, warp_stream stream);
    warp_status (*capture_end)(warp_device *device, warp_stream stream, void **graph);
    warp_status (*graph_launch)(warp_device *device, void *graph, warp_stream stream);
    void (*graph_destroy)(warp_device *device, void *graph);
};

struct backend_calls {
    /* Without one, memory is the host's and work is done on return: see host_queue.h. */
    const queue_calls *queue;

    int (*count)(void);
    /* Given calls, info.backend and info.index, fills in the rest. A failure leaves nothing to
     * close. */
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

/* What libwarp_cuda.so and libwarp_hip.so export, as `warp_gpu_module`. */
typedef struct gpu_module {
    const backend_calls *card;
    /* Opens a device that gpu_model_describe has filled in. It only compiles and finds kernels. */
    const backend_calls *target;
} gpu_module;

static inline uint32_t feature_bit(warp_feature feature) {
    return 1U << feature;
}

static inline warp_status out_of_host_memory(void) {
    warp_fail(WARP_OUT_OF_MEMORY, "the host is out of memory");
    return WARP_OUT_OF_MEMORY;
}

/* The status for a call that failed with this error number. */
static inline warp_status status_of_errno(int error, warp_status otherwise) {
    return error == ENOMEM ? WARP_OUT_OF_MEMORY : otherwise;
}

static inline warp_status no_such_kernel(const warp_kernel *kernel) {
    return warp_fail(WARP_INVALID_ARGUMENT, "the module has no kernel named %s", kernel->name);
}

extern const backend_calls cpu_backend;
extern const backend_calls emulator_backend; /* emu32 and emu64 */

#endif
