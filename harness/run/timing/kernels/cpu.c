/* The instruments of the cpu backend. Block b takes the b-th span of the memory. */
#include "params.h"

#ifdef __AVX512F__
enum { VECTOR_BYTES = 64 };
#elif defined(__AVX2__)
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif
enum { CACHE_LINE_BYTES = 64, LINE_VECTORS = CACHE_LINE_BYTES / VECTOR_BYTES };

typedef unsigned words __attribute__((vector_size(VECTOR_BYTES)));

#define KERNEL(name)                                                                     \
    __attribute__((visibility("default"))) void name(const void *params, unsigned block, \
                                                     unsigned worker)

static inline char *span_of(const memory_params *p, unsigned block) {
    return (char *)p->memory + (unsigned long long)block * SPAN_BYTES;
}

/* Processors differ in how many streams, and how much prefetching, fill their memory queues. */
static inline __attribute__((always_inline)) void read_span(const memory_params *p, unsigned block,
                                                            int streams, int prefetch_bytes) {
    const char *span = span_of(p, block);
    const long stream_bytes = SPAN_BYTES / streams;
    words sum = {0};
    for (long at = 0; at < stream_bytes; at += CACHE_LINE_BYTES) {
        words lines = {0};
#pragma GCC unroll 8
        for (int stream = 0; stream < streams; stream++) {
            const char *line = span + stream * stream_bytes + at;
            if (prefetch_bytes)
                __builtin_prefetch(line + prefetch_bytes);
#pragma GCC unroll 4
            for (int i = 0; i < LINE_VECTORS; i++)
                lines += ((const words *)line)[i];
        }
        sum += lines;
    }
    unsigned total = 0;
    for (unsigned i = 0; i < sizeof sum / sizeof total; i++)
        total += sum[i];
    if (total == READ_MARKER)
        *p->sink = total;
}

KERNEL(read_plain) {
    read_span(params, block, 1, 0);
}

KERNEL(read_ahead) {
    read_span(params, block, 1, 2048);
}

KERNEL(read_4_streams) {
    read_span(params, block, 4, 0);
}

KERNEL(read_8_streams_ahead) {
    read_span(params, block, 8, 512);
}

/* Pages that nothing wrote are all one page of zeros, which stays in cache. */
KERNEL(touch) {
    __builtin_memset(span_of(params, block), 1, SPAN_BYTES);
}

KERNEL(empty) {}

/* Where the processor cannot drop a line from its caches, this kernel is left out. */
#if defined(__x86_64__) || defined(__aarch64__)
static inline void drop_line(const char *line) {
#if defined(__aarch64__)
    __asm__ volatile("dc civac, %0" : : "r"(line) : "memory");
#elif defined(__CLFLUSHOPT__)
    __builtin_ia32_clflushopt(line);
#else
    __builtin_ia32_clflush(line);
#endif
}

static inline void wait_for_drops(void) {
#if defined(__aarch64__)
    __asm__ volatile("dsb sy" : : : "memory");
#else
    __builtin_ia32_mfence();
#endif
}

/* Takes memory of any length and alignment. */
KERNEL(drop_lines) {
    const memory_params *p = params;
    const char *span = span_of(p, block);
    unsigned long long left = p->bytes - (unsigned long long)block * SPAN_BYTES;
    unsigned long long bytes = left < SPAN_BYTES ? left : SPAN_BYTES;
    for (unsigned long long at = 0; at < bytes; at += CACHE_LINE_BYTES)
        drop_line(span + at);
    drop_line(span + bytes - 1);
    wait_for_drops();
}
#endif
