/* The host side of warp: devices, memory, run-time compilation and launches, the same on every
 * backend. Kernels include warp.h instead.
 *
 * Threads: any call may run concurrently with any other, on one device too, unless it destroys an
 * object that the other uses. The library never prints and never exits. */
#ifndef WARP_RUNTIME_H
#define WARP_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Errors ---- */

#define WARP_STATUSES(X)                                        \
    X(OK, "success")                                            \
    X(INVALID_ARGUMENT, "invalid argument")                     \
    X(INVALID_SPEC_ID, "unknown specialisation constant")       \
    X(INVALID_VALUE, "bad value for a specialisation constant") \
    X(UNSUPPORTED_FEATURE, "not supported here")                \
    X(NO_DEVICE, "no such device")                              \
    X(OUT_OF_MEMORY, "out of memory")                           \
    X(COMPILE_FAILED, "a kernel did not compile")               \
    X(KERNEL_FAULT, "a kernel faulted")                         \
    X(SYSTEM_ERROR, "a system or driver call failed")

typedef enum warp_status {
#define WARP_ENUMERATE(name, meaning) WARP_##name,
    WARP_STATUSES(WARP_ENUMERATE)
#undef WARP_ENUMERATE
} warp_status;

const char *warp_status_name(warp_status status); /* "INVALID_VALUE" */
const char *warp_status_meaning(warp_status status);
/* The detail of this thread's latest failure; valid until its next one. */
const char *warp_error_message(void);
/* Records a failure and returns `status`. The arguments may include warp_error_message(). */
warp_status warp_fail(warp_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define WARP_TRY(call)                     \
    do {                                   \
        warp_status warp_status_ = (call); \
        if (warp_status_ != WARP_OK)       \
            return warp_status_;           \
    } while (0)

/* ---- Element types ---- */

typedef enum warp_dtype_kind {
    WARP_KIND_FLOAT,
    WARP_KIND_SIGNED,
    WARP_KIND_UNSIGNED,
    WARP_KIND_BOOL
} warp_dtype_kind;

/* X(ID, name, bytes, kind) */
#define WARP_DTYPES(X)       \
    X(F16, f16, 2, FLOAT)    \
    X(BF16, bf16, 2, FLOAT)  \
    X(F32, f32, 4, FLOAT)    \
    X(F64, f64, 8, FLOAT)    \
    X(I8, i8, 1, SIGNED)     \
    X(I16, i16, 2, SIGNED)   \
    X(I32, i32, 4, SIGNED)   \
    X(I64, i64, 8, SIGNED)   \
    X(U8, u8, 1, UNSIGNED)   \
    X(U16, u16, 2, UNSIGNED) \
    X(U32, u32, 4, UNSIGNED) \
    X(U64, u64, 8, UNSIGNED) \
    X(BOOL, bool, 1, BOOL)

typedef enum warp_dtype {
    WARP_DTYPE_DEFAULT, /* "not given", where a type is optional */
#define WARP_ENUMERATE(id, name, bytes, kind) WARP_##id,
    WARP_DTYPES(WARP_ENUMERATE)
#undef WARP_ENUMERATE
        WARP_DTYPE_END
} warp_dtype;

const char *warp_dtype_name(warp_dtype dtype); /* NULL unless `dtype` is a real type */
size_t warp_dtype_bytes(warp_dtype dtype);
warp_dtype_kind warp_dtype_kind_of(warp_dtype dtype);

/* ---- Devices ---- */

typedef enum warp_backend {
    WARP_CUDA,
    WARP_HIP,
    WARP_CPU,
    WARP_EMU32,
    WARP_EMU64,
    WARP_BACKEND_END
} warp_backend;

typedef enum warp_feature {
    WARP_FEATURE_WARPS,    /* runs warp.h kernels: every backend but cpu */
    WARP_FEATURE_LAUNCH,   /* false for a compile target */
    WARP_FEATURE_TIMING,   /* its times mean something: real hardware */
    WARP_FEATURE_GRAPHS,   /* streams can be captured */
    WARP_FEATURE_CLUSTERS, /* thread block clusters with distributed shared memory */
    WARP_FEATURE_COUNTERS, /* warp_emulator.h applies */
    WARP_FEATURE_END
} warp_feature;

typedef struct warp_device warp_device;

typedef struct warp_device_info {
    warp_backend backend;
    int index;
    char name[128];
    char target[32];    /* "sm_90", "gfx90a", "x86_64" */
    char driver[64];    /* empty where there is none */
    char compiler[128]; /* name and version */
    char pci_bus_id[32];
    uint32_t warp_lanes;   /* 0 on cpu */
    uint32_t vector_bytes; /* the widest load: 16 on GPUs, the SIMD width on cpu */
    uint32_t processors;   /* multiprocessors, or the threads that a cpu launch may use */
    uint32_t max_block_threads;
    uint32_t max_processor_threads;
    uint32_t max_grid_blocks;
    uint32_t clock_khz; /* the default clock; 0 if unknown */
    size_t max_block_shared_bytes;
    size_t cache_bytes; /* all last-level caches together */
    size_t memory_bytes;
} warp_device_info;

const char *warp_backend_name(warp_backend backend);
const char *warp_feature_name(warp_feature feature);
/* When this gives 0, warp_error_message() says why. */
int warp_device_count(warp_backend backend);
warp_status warp_device_open(warp_backend backend, int index, warp_device **device);
/* A model of a GPU such as "sm_90" or "gfx90a", which compiles and plans but runs nothing. It
 * needs the vendor's compiler (else NO_DEVICE), but no card. */
warp_status warp_device_open_target(const char *target, warp_device **device);
/* Destroy what was made on the device first. Like every destructor here, it accepts NULL. */
void warp_device_close(warp_device *device);
const warp_device_info *warp_device_describe(const warp_device *device);
bool warp_device_supports(const warp_device *device, warp_feature feature);

/* ---- Streams, memory, events, graphs ---- */

/* A cudaStream_t or hipStream_t, the caller's own too; NULL is the default stream. On cpu and the
 * emulators it is NULL or from warp_stream_create, and work is done when the call that gave it
 * returns. */
typedef void *warp_stream;
typedef struct warp_event warp_event;
typedef struct warp_graph warp_graph;

warp_status warp_stream_create(warp_device *device, warp_stream *stream);
void warp_stream_destroy(warp_device *device, warp_stream stream);
warp_status warp_stream_wait(warp_device *device, warp_stream stream);
warp_status warp_device_wait(warp_device *device);

/* 256-byte aligned and uninitialised. On cpu and the emulators the host can use it directly. */
warp_status warp_alloc(warp_device *device, size_t bytes, void **memory);
void warp_free(warp_device *device, void *memory);
/* These three follow earlier work on the default stream and on streams from warp_stream_create, and
 * are complete when they return. */
warp_status warp_upload(warp_device *device, void *memory, const void *host, size_t bytes);
warp_status warp_download(warp_device *device, void *host, const void *memory, size_t bytes);
warp_status warp_fill(warp_device *device, void *memory, uint8_t value, size_t bytes);

warp_status warp_event_create(warp_device *device, warp_event **event);
void warp_event_destroy(warp_event *event);
warp_status warp_event_record(warp_event *event, warp_stream stream);
/* Waits for `stop`. */
warp_status warp_event_elapsed_ns(warp_event *start, warp_event *stop, double *elapsed_ns);

/* Between these two calls, which one thread makes, launches on `stream` (not NULL) are recorded and
 * not run. Meanwhile that thread may not allocate, copy or wait, and if the stream is from
 * warp_stream_create, no thread may copy or use the default stream. */
warp_status warp_capture_begin(warp_device *device, warp_stream stream);
warp_status warp_capture_end(warp_device *device, warp_stream stream, warp_graph **graph);
warp_status warp_graph_launch(warp_graph *graph, warp_stream stream);
void warp_graph_destroy(warp_graph *graph);

/* ---- Compiling ---- */

typedef struct warp_module warp_module;
typedef struct warp_kernel warp_kernel;

typedef struct warp_file {
    const char *name; /* as every #include spells it, in its own folder too: "ops/sum.h" */
    const char *text;
} warp_file;

typedef struct warp_source {
    warp_file main;
    const warp_file *includes; /* warp.h is always there */
    size_t include_count;
} warp_source;

typedef struct warp_kernel_resources {
    uint32_t registers; /* for each thread; 0 on cpu and the emulators */
    size_t static_shared_bytes;
    size_t spill_bytes; /* spills and any other use of local memory, for each thread */
} warp_kernel_resources;

/* Compiles, with contraction off, or takes the result from the cache on disk. */
warp_status warp_module_compile(warp_device *device, const warp_source *source,
                                warp_module **module);
void warp_module_destroy(warp_module *module);
/* The cubin, AMD code object or shared library. */
const void *warp_module_image(const warp_module *module, size_t *bytes);
/* The kernel is loaded, so that launching it never waits, and lives as long as its module. */
warp_status warp_module_kernel(warp_module *module, const char *name, warp_kernel **kernel);
warp_kernel_resources warp_kernel_describe(const warp_kernel *kernel);

/* ---- Launching ---- */

typedef struct warp_launch_shape {
    uint32_t blocks;
    uint32_t threads;    /* of a block; on cpu, how many threads share the blocks */
    size_t shared_bytes; /* dynamic, for each block */
} warp_launch_shape;

typedef struct warp_launch_limits {
    uint32_t max_threads; /* 0: the kernel's own limit */
    size_t shared_bytes;
    /* If set, replaces shared_bytes. */
    size_t (*shared_bytes_for)(uint32_t threads, void *context);
    void *context;
} warp_launch_limits;

/* How many such blocks one processor holds at once. */
warp_status warp_kernel_occupancy(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                  uint32_t *blocks_per_processor);
/* The block size of highest occupancy, and the fewest blocks that fill the device with it. */
warp_status warp_kernel_best_shape(const warp_kernel *kernel, const warp_launch_limits *limits,
                                   warp_launch_shape *shape);

/* A kernel takes one struct by value; `params` points to it and may be reused on return.
 * Launching allocates nothing and never waits for a GPU. */
warp_status warp_launch(const warp_kernel *kernel, warp_launch_shape shape, const void *params,
                        size_t params_bytes, warp_stream stream);

/* A cpu kernel is plain C, compiled for the host's own instruction set, and is called once for each
 * block. Calls that overlap have different `worker`s, all below the launch's thread count. */
typedef void warp_cpu_kernel(const void *params, uint32_t block, uint32_t worker);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
