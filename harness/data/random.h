/* Random bits as a function of a key and an index, so that any thread can make any element. */
#ifndef HARNESS_RANDOM_H
#define HARNESS_RANDOM_H

#include <stdint.h>

/* 2^64 over the golden ratio: its multiples spread evenly, and never in step with a power of 2. */
#define GOLDEN_STEP UINT64_C(0x9e3779b97f4a7c15)

/* Output `index` of the SplitMix64 generator whose state starts at `key`. */
static inline uint64_t random_at(uint64_t key, int64_t index) {
    uint64_t bits = key + ((uint64_t)index + 1) * GOLDEN_STEP;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* In [0, limit), from the high bits. */
static inline int64_t random_below(uint64_t bits, int64_t limit) {
    return (int64_t)((__uint128_t)bits * (uint64_t)limit >> 64);
}

/* In [-1, 1), from the high bits. */
static inline double random_signed_unit(uint64_t bits) {
    return (double)(int64_t)(bits >> 10) * 0x1p-53 - 1;
}

#endif
