/* The kernels that timing needs: to read memory, empty the caches, hold a stream, do nothing. */
#ifndef HARNESS_INSTRUMENTS_H
#define HARNESS_INSTRUMENTS_H

#include "run/timing/kernels/params.h"

#include <warp_runtime.h>

typedef struct memory_range {
    const void *start;
    size_t bytes;
} memory_range;

/* One way to read memory fast. */
typedef struct reader {
    warp_kernel *kernel;
    uint32_t threads;
    uint32_t max_blocks;
} reader;

enum { MAX_READERS = 9 };

typedef struct instruments {
    warp_device *device;
    warp_module *module;
    warp_kernel *empty;
    warp_kernel *hold;               /* NULL on cpu */
    warp_kernel *touch, *drop_lines; /* NULL except on cpu */
    reader readers[MAX_READERS];     /* the first is a good one anywhere, and does the sweeps */
    size_t reader_count;
    void *sink;
    memory_range sweep; /* read to empty the caches; allocated when first needed */
} instruments;

/* Close them after a failure too. */
warp_status instruments_open(warp_device *device, instruments *tools);
void instruments_close(instruments *tools);

/* Memory for a reader, to warp_free: about `wanted_bytes`, but no more than an eighth of the
 * device's. */
warp_status instruments_alloc(const instruments *tools, size_t wanted_bytes, memory_range *range);

/* These give the stream work and do not wait for it. */
warp_status instruments_read(const instruments *tools, const reader *how, memory_range range,
                             warp_stream stream);
/* Leaves nothing of the ranges in the device's caches, and no dirty line of theirs to write back.
 */
warp_status instruments_evict(instruments *tools, const memory_range *ranges, size_t count,
                              warp_stream stream);
/* Spins one thread for so many of the device's cycles. */
warp_status instruments_hold(const instruments *tools, uint32_t cycles, warp_stream stream);
warp_status instruments_launch_empty(const instruments *tools, warp_stream stream);

#endif
