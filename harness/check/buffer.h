/* Device memory between two guard zones, with a view of it on the host. Where the host can use the
 * device's memory the view is that memory itself, and nothing is copied. */
#ifndef HARNESS_BUFFER_H
#define HARNESS_BUFFER_H

#include "data/element.h"
#include "data/storage.h"

enum { GUARD_ELEMENTS = 1024 };

typedef struct buffer {
    warp_device *device;
    const element_format *format;
    int64_t count, guard_count;
    char *on_device, *on_host; /* element 0; the guards lie below it and from `count` on */
    span_list spans;           /* the parts in use, guards included; no other is ever touched */
    span_list pieces;          /* the same, for threads */
} buffer;

/* Takes over `spans`, even if it fails. */
warp_status buffer_create(warp_device *device, warp_dtype dtype, int64_t count, bool guarded,
                          span_list spans, buffer *memory);
/* With every element in use. */
warp_status buffer_create_dense(warp_device *device, warp_dtype dtype, int64_t count, bool guarded,
                                buffer *memory);
void buffer_destroy(buffer *memory);

/* These work on the host's view. */
void buffer_fill(const buffer *memory, span part, element_bits bits);
uint64_t buffer_hash(const buffer *memory, span part);
/* The first element of `part` that is not `bits`, or its end. */
int64_t buffer_first_other(const buffer *memory, span part, element_bits bits);

/* Sets every byte on the device, the guards' too. */
warp_status buffer_poison(const buffer *memory, uint8_t byte);
warp_status buffer_upload(const buffer *memory, span part);
/* Exchanges one element with `*bits`, on the host and the device. */
warp_status buffer_swap(const buffer *memory, int64_t at, element_bits *bits);
warp_status buffer_download(const buffer *memory);

static inline span buffer_with_guards(const buffer *memory) {
    return (span){-memory->guard_count, memory->count + memory->guard_count};
}

#endif
