/* A user's kernel file on warp.h, planned for one case. */
#ifndef HARNESS_SOURCE_KERNEL_H
#define HARNESS_SOURCE_KERNEL_H

#include "config/case.h"

typedef struct source_kernel source_kernel;

typedef struct source_kernel_info {
    char *description;
    bool repeatable;
    int64_t extra_chain;
    int launch_count;
    const reduce_launch_info *launches;
} source_kernel_info;

/* Runs the file's plan_kernel on this thread, then compiles its kernels. UNSUPPORTED_FEATURE, with
 * the file's reason, if it declines. If plan_kernel outlasts the limit, SIGALRM ends the process.
 */
warp_status source_kernel_create(warp_device *device, const bench_case *bench, double limit_s,
                                 source_kernel **made);
const source_kernel_info *source_kernel_describe(const source_kernel *self);

/* These three take a source_kernel, as a subject's context. */
void source_kernel_destroy(void *context);
warp_status source_kernel_execute(void *context, const void *input, void *const *outputs,
                                  warp_stream stream);
warp_status source_kernel_execute_segments(void *context, const void *input, const int64_t *offsets,
                                           void *const *outputs, warp_stream stream);

#endif
