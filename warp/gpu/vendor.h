/* What the shared host code needs of a vendor. cuda/ and hip/ each supply the types and the two
 * tables, mostly with the vendor's own functions, so the compiler checks them against its headers.
 */
#ifndef WARP_VENDOR_H
#define WARP_VENDOR_H

#include "backend.h"
#include "vendor_types.h"

/* 0 is success. Calls act on the thread's current device. */
typedef struct vendor_runtime_calls {
    const char *name;
    warp_status (*status_of)(vendor_error error);
    const char *(*error_text)(vendor_error error);
    vendor_error (*take_last_error)(void);

    vendor_error (*device_count)(int *count);
    vendor_error (*get_device)(int *index);
    vendor_error (*set_device)(int index);
    vendor_error (*pci_bus_id)(char *text, int bytes, int index);
    /* Fills in name, target, driver, limits and optional features. */
    vendor_error (*describe)(warp_device *device);
    vendor_error (*device_wait)(void);

    vendor_error (*alloc)(void **memory, size_t bytes);
    vendor_error (*free)(void *memory);
    vendor_error (*copy)(void *to, const void *from, size_t bytes, vendor_copy_kind kind);
    vendor_copy_kind to_device, to_host;
    vendor_error (*fill)(void *memory, int value, size_t bytes);

    vendor_error (*stream_create)(vendor_stream *stream);
    vendor_error (*stream_destroy)(vendor_stream stream);
    vendor_error (*stream_wait)(vendor_stream stream);
    vendor_error (*event_create)(vendor_event *event);
    vendor_error (*event_destroy)(vendor_event event);
    vendor_error (*event_record)(vendor_event event, vendor_stream stream);
    vendor_error (*event_wait)(vendor_event event);
    vendor_error (*event_elapsed_ms)(float *ms, vendor_event start, vendor_event stop);

    vendor_error (*capture_begin)(vendor_stream stream, vendor_capture_mode mode);
    vendor_capture_mode thread_local_capture;
    vendor_error (*capture_end)(vendor_stream stream, vendor_recording *recording);
    vendor_error (*recording_destroy)(vendor_recording recording);
    vendor_error (*graph_create)(vendor_graph *graph, vendor_recording recording,
                                 unsigned long long flags);
    vendor_error (*graph_launch)(vendor_graph graph, vendor_stream stream);
    vendor_error (*graph_destroy)(vendor_graph graph);

    vendor_error (*load)(vendor_module *module, const void *image);
    vendor_error (*unload)(vendor_module module);
    vendor_error (*get_kernel)(vendor_kernel *handle, vendor_module module, const char *name);
    /* Given its handle, makes the kernel ready to launch and fills in the rest. */
    warp_status (*prepare_kernel)(warp_kernel *kernel);
    vendor_error (*occupancy)(int *blocks, vendor_kernel kernel, int threads, size_t shared_bytes);
    vendor_error (*launch)(vendor_kernel kernel, warp_launch_shape shape, void **arguments,
                           vendor_stream stream);
} vendor_runtime_calls;

/* 0 is success. None of these needs a card. */
typedef struct vendor_compiler_calls {
    const char *target_option;  /* the target is appended */
    const char *const *options; /* NULL-terminated */
    /* Fills in info.compiler; refuses a target that this compiler lacks. */
    warp_status (*identify)(warp_device_info *info);
    const void *code_generator; /* any address in the library that generates code */
    const char *(*error_text)(vendor_compile_error error);
    vendor_compile_error (*create)(vendor_program *program, const char *text, const char *name,
                                   int include_count, vendor_strings texts, vendor_strings names);
    vendor_compile_error (*compile)(vendor_program program, int option_count,
                                    vendor_strings options);
    vendor_compile_error (*log_bytes)(vendor_program program, size_t *bytes);
    vendor_compile_error (*log)(vendor_program program, char *log);
    vendor_compile_error (*image_bytes)(vendor_program program, size_t *bytes);
    vendor_compile_error (*image)(vendor_program program, char *image);
    vendor_compile_error (*destroy)(vendor_program *program);
    /* Fills in resources and max_threads from the module's image. */
    warp_status (*read_kernel)(warp_kernel *kernel);
} vendor_compiler_calls;

extern const vendor_runtime_calls vendor;
extern const vendor_compiler_calls vendor_compiler;

static inline warp_status compiler_lacks_target(const warp_device_info *info) {
    return warp_fail(WARP_NO_DEVICE, "%s cannot compile for %s", info->compiler, info->target);
}

#endif
