/* Integer helpers for sizing launches. */
#ifndef REDUCE_ARITHMETIC_H
#define REDUCE_ARITHMETIC_H

#include <stdint.h>

#define KIB INT64_C(1024)

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t clamp(int64_t value, int64_t lowest, int64_t highest) {
    return larger(lowest, smaller(value, highest));
}

static inline int64_t divide_up(int64_t number, int64_t by) {
    return (number + by - 1) / by;
}

static inline int64_t round_up(int64_t number, int64_t unit) {
    return divide_up(number, unit) * unit;
}

/* 1 for anything below 1. */
static inline int64_t power_of_two_below(int64_t number) {
    return INT64_C(1) << (63 - __builtin_clzll((uint64_t)larger(number, 1)));
}

static inline int64_t power_of_two_above(int64_t number) {
    return power_of_two_below(2 * number - 1);
}

/* The greatest common divisor of any number and a power of two. */
static inline int64_t shared_factor(int64_t number, int64_t power_of_two) {
    int64_t bits = number | power_of_two;
    return bits & -bits;
}

#endif
