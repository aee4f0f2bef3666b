#include "check/buffer.h"

#include "data/layout.h"
#include "support/memory.h"

#include <stdlib.h>
#include <xxhash.h>

static bool device_shares_host_memory(const warp_device *device) {
    return !backend_is_gpu(warp_device_describe(device)->backend);
}

static size_t bytes_of(const buffer *memory, span part) {
    return part.end > part.begin ? (size_t)((part.end - part.begin) * memory->format->bytes) : 0;
}

static char *element_at(const buffer *memory, char *view, int64_t index) {
    return view + index * memory->format->bytes;
}

static span common_part(span a, span b) {
    return (span){greater(a.begin, b.begin), lesser(a.end, b.end)};
}

warp_status buffer_create(warp_device *device, warp_dtype dtype, int64_t count, bool guarded,
                          span_list spans, buffer *memory) {
    *memory = (buffer){device,         format_of(dtype),
                       count,          guarded ? GUARD_ELEMENTS : 0,
                       .spans = spans, .pieces = spans_in_pieces(spans)};
    size_t bytes = bytes_of(memory, buffer_with_guards(memory));
    void *start;
    WARP_TRY(warp_alloc(device, bytes, &start));
    memory->on_device = element_at(memory, start, memory->guard_count);
    if (!device_shares_host_memory(device) && !(start = malloc(bytes + 1)))
        return warp_fail(WARP_OUT_OF_MEMORY, "the host cannot hold a copy of %zu bytes", bytes);
    memory->on_host = element_at(memory, start, memory->guard_count);
    return WARP_OK;
}

warp_status buffer_create_dense(warp_device *device, warp_dtype dtype, int64_t count, bool guarded,
                                buffer *memory) {
    int64_t guard = guarded ? GUARD_ELEMENTS : 0;
    span_list whole = {allocate(1, sizeof(span)), 1};
    whole.items[0] = (span){-guard, count + guard};
    return buffer_create(device, dtype, count, guarded, whole, memory);
}

void buffer_destroy(buffer *memory) {
    if (memory->on_host && memory->on_host != memory->on_device)
        free(element_at(memory, memory->on_host, -memory->guard_count));
    if (memory->on_device)
        warp_free(memory->device, element_at(memory, memory->on_device, -memory->guard_count));
    free(memory->spans.items);
    free(memory->pieces.items);
}

void buffer_fill(const buffer *memory, span part, element_bits bits) {
#pragma omp parallel for schedule(dynamic) if (memory->pieces.count > 1)
    for (size_t i = 0; i < memory->pieces.count; i++) {
        span piece = common_part(memory->pieces.items[i], part);
        if (piece.begin >= piece.end)
            continue;
        element_store(memory->on_host, piece.begin, memory->format->bytes, bits);
        repeat_bytes(element_at(memory, memory->on_host, piece.begin),
                     (size_t)memory->format->bytes, bytes_of(memory, piece));
    }
}

/* Each piece's hash is seeded by its place, so their sum does not depend on the threads. */
uint64_t buffer_hash(const buffer *memory, span part) {
    uint64_t hash = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : hash) if (memory->pieces.count > 1)
    for (size_t i = 0; i < memory->pieces.count; i++) {
        span piece = common_part(memory->pieces.items[i], part);
        if (piece.begin <= piece.end)
            hash += XXH3_64bits_withSeed(element_at(memory, memory->on_host, piece.begin),
                                         bytes_of(memory, piece), (uint64_t)piece.begin);
    }
    return hash;
}

int64_t buffer_first_other(const buffer *memory, span part, element_bits bits) {
    int64_t at = part.begin;
    while (at < part.end && element_load(memory->on_host, at, memory->format->bytes) == bits)
        at++;
    return at;
}

warp_status buffer_poison(const buffer *memory, uint8_t byte) {
    return warp_fill(memory->device, element_at(memory, memory->on_device, -memory->guard_count),
                     byte, bytes_of(memory, buffer_with_guards(memory)));
}

static warp_status transfer(const buffer *memory, span part, bool to_device) {
    for (size_t i = 0; memory->on_host != memory->on_device && i < memory->spans.count; i++) {
        span piece = common_part(memory->spans.items[i], part);
        size_t bytes = bytes_of(memory, piece);
        if (bytes == 0)
            continue;
        char *there = element_at(memory, memory->on_device, piece.begin);
        char *here = element_at(memory, memory->on_host, piece.begin);
        WARP_TRY(to_device ? warp_upload(memory->device, there, here, bytes)
                           : warp_download(memory->device, here, there, bytes));
    }
    return WARP_OK;
}

warp_status buffer_upload(const buffer *memory, span part) {
    return transfer(memory, part, true);
}

warp_status buffer_swap(const buffer *memory, int64_t at, element_bits *bits) {
    element_bits taken = element_load(memory->on_host, at, memory->format->bytes);
    element_store(memory->on_host, at, memory->format->bytes, *bits);
    *bits = taken;
    return buffer_upload(memory, (span){at, at + 1});
}

warp_status buffer_download(const buffer *memory) {
    return transfer(memory, buffer_with_guards(memory), false);
}
