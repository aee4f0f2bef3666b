/* What the test and its kernel share. */
#ifndef CHECK_TESTS_PLANTED_H
#define CHECK_TESTS_PLANTED_H

enum { PLANTED_THREADS = 128, PLANTED_BLOCKS = 3 };

typedef enum kernel_fault {
    RIGHT_KERNEL,
    FIXED_32_LANES,
    ONE_ELEMENT_A_THREAD,
    UNUSED_READ_PAST_END,
    INDEX_OF_32_BITS,
    STALE_COUNTER,
    STALE_PARTIALS,
    LOST_LAST_WARP,
    MISSING_BARRIER
} kernel_fault;

typedef struct planted_scratch {
    long long partials[PLANTED_BLOCKS];
    unsigned arrivals;
} planted_scratch;

typedef struct planted_params {
    const signed char *input;
    long long *output;
    planted_scratch *scratch;
    unsigned long long length, stride;
    kernel_fault fault;
} planted_params;

#endif
