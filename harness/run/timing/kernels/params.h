/* Shared by the instruments' kernels and the host code that launches them. */
#ifndef INSTRUMENT_PARAMS_H
#define INSTRUMENT_PARAMS_H

enum {
    SPAN_BYTES = 1 << 20, /* a buffer to read is a whole number of these; a cpu block takes one */
    GPU_READ_UNROLL = 4,  /* 16-byte loads that each thread has in flight */
    GPU_READ_MAX_THREADS = 1024
};

/* Whoever reads 32-bit words that add up to this stores it at `sink`, so the compiler has to keep
 * the loads. It is odd, and thus no sum of an even number of equal words. */
#define READ_MARKER 0x9e3779b1U

typedef struct memory_params {
    void *memory;
    unsigned long long bytes;
    unsigned *sink;
} memory_params;

typedef struct hold_params {
    unsigned cycles;
} hold_params;

#endif
