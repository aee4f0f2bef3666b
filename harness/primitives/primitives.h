/* Checks the primitives of warp.h against a plain host model, and makes launches that time them. */
#ifndef HARNESS_PRIMITIVES_H
#define HARNESS_PRIMITIVES_H

#include "check/check.h"

/* NULL past the end. */
const char *primitive_name_at(size_t index);

/* One primitive, compiled for one type and line. */
typedef struct primitive_bench primitive_bench;

/* Works on compile targets too. UNSUPPORTED_FEATURE, with the reason, is a skip. */
warp_status primitive_bench_create(warp_device *device, const bench_case *bench,
                                   primitive_bench **result);
void primitive_bench_destroy(primitive_bench *primitive);
/* The kernel to report resources for; it lives as long as `primitive`. */
const warp_kernel *primitive_bench_kernel(const primitive_bench *primitive);

/* A wrong answer is in the verdict; the return value is a failure to run. */
warp_status primitive_bench_check(primitive_bench *primitive, warp_stream stream, verdict *result);

typedef enum primitive_measure {
    PRIMITIVE_LATENCY,   /* one warp or block, each call waiting for the one before */
    PRIMITIVE_THROUGHPUT /* as many as fill the device */
} primitive_measure;

/* A launch's time, less that of an empty kernel, over `operations` is the time of one call. */
typedef struct primitive_launch {
    warp_status (*run)(void *context, warp_stream stream);
    void *context;       /* lives as long as the primitive_bench */
    uint64_t operations; /* calls, counted once for each warp, or block for a block's primitive */
} primitive_launch;

warp_status primitive_bench_launch(primitive_bench *primitive, primitive_measure measure,
                                   primitive_launch *launch);

#endif
