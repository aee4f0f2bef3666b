/* What passes between a peer module and an instance: the library's templates, compiled for one kind
 * of problem. Lengths and strides are not compiled in, so an instance serves many shapes. */
#ifndef PEER_INSTANCE_H
#define PEER_INSTANCE_H

#include <stddef.h>
#include <stdint.h>

enum { PEER_MAX_RANK = 16 };

/* At least one axis, outermost first. */
typedef struct peer_axes {
    int rank;
    int64_t shape[PEER_MAX_RANK], strides[PEER_MAX_RANK];
} peer_axes;

/* `rows` outputs of `length` elements each; with segments, of `length` in all. Offsets count from
 * the lowest element that is read. */
typedef struct peer_layout {
    peer_axes kept, reduced;
    int64_t rows, length;
    int64_t origin; /* the offset of row 0's first element */
    int64_t ddof;
} peer_layout;

typedef struct peer_request {
    const peer_layout *layout;
    const void *lowest;
    const int64_t *segments; /* their offsets, on the device; NULL without them */
    void *const *outputs;
    void *scratch; /* NULL asks for scratch_bytes instead, and launches nothing */
    size_t scratch_bytes;
    void *stream;
} peer_request;

/* One way for the library to do the problem. Like all functions here, `run` gives NULL or the cause
 * of a failure; failing to size the scratch means that the call does not apply. */
typedef struct peer_call {
    const char *name;
    const char *(*run)(peer_request *request);
    int64_t sharers; /* at least this many threads share a long row */
} peer_call;

typedef struct peer_instance {
    const char *library;
    int version; /* major * 100000 + minor * 100 + patch */
    const char *(*select_device)(int index);
    /* Occupies the stream for long enough that the host can queue a call behind it. */
    void (*hold_stream)(void *stream);
    const peer_call *calls;
    size_t call_count;
} peer_instance;

/* An instance exports `const peer_instance *reduce_bench_instance(void)`. */
#define PEER_INSTANCE_SYMBOL "reduce_bench_instance"

#endif
