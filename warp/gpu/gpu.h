/* Shared by the files that the cuda and hip modules have in common. */
#ifndef WARP_GPU_H
#define WARP_GPU_H

#include "vendor.h"

extern const queue_calls gpu_queue;

/* Fills in info.compiler and toolchain, given info.target. */
warp_status gpu_compiler_identify(warp_device *device);
warp_status gpu_compile(warp_device *device, const warp_source *source, warp_blob *image);

/* Turns a vendor's error into ours, and clears it so that the caller's own checks do not see it. */
static inline warp_status gpu_check(vendor_error error, const char *doing) {
    if (!error)
        return WARP_OK;
    (void)vendor.take_last_error();
    return warp_fail(vendor.status_of(error), "%s: %s: %s", vendor.name, doing,
                     vendor.error_text(error));
}

/* A time during which the device is the thread's current one. Make a call only if `error` is 0,
 * store its result there, and always leave. */
typedef struct gpu_visit {
    vendor_error error;
    int callers_device; /* -1 if it need not be restored */
} gpu_visit;

static inline gpu_visit gpu_enter(const warp_device *device) {
    int current = -1;
    vendor_error error = vendor.get_device(&current);
    if (error || current == device->info.index)
        return (gpu_visit){error, -1};
    return (gpu_visit){vendor.set_device(device->info.index), current};
}

static inline warp_status gpu_leave(gpu_visit visit, const char *doing) {
    vendor_error restoring = visit.callers_device < 0 ? 0 : vendor.set_device(visit.callers_device);
    return gpu_check(visit.error ? visit.error : restoring, doing);
}

/* Evaluates `call`, which gives a vendor_error, with the device current; gives a warp_status. */
#define ON_DEVICE(device, doing, call)        \
    __extension__({                           \
        gpu_visit visit_ = gpu_enter(device); \
        if (!visit_.error)                    \
            visit_.error = (call);            \
        gpu_leave(visit_, doing);             \
    })

#endif
