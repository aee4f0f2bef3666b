/* The bits of each dtype, and the quick conversions that loops over whole inputs use. */
#ifndef HARNESS_ELEMENT_H
#define HARNESS_ELEMENT_H

#include "data/number.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are stored low byte first");

typedef struct element_format {
    warp_dtype dtype;
    warp_dtype_kind kind;
    int bytes;
    int digits; /* it holds every whole number below 2^digits */
    element_bits mask;
    element_bits sign; /* 0 if it has none */
    /* Floats only. */
    element_bits infinity;
    int bias;
    double epsilon, smallest, smallest_normal, largest;
} element_format;

const element_format *format_of(warp_dtype dtype);

static inline bool is_float(const element_format *format) {
    return format->kind == WARP_KIND_FLOAT;
}

static inline bool element_is_nan(const element_format *format, element_bits bits) {
    return is_float(format) && (bits & ~format->sign) > format->infinity;
}

static inline bool element_is_finite(const element_format *format, element_bits bits) {
    return !is_float(format) || (bits & ~format->sign) < format->infinity;
}

static inline bool element_is_zero(const element_format *format, element_bits bits) {
    return (is_float(format) ? bits & ~format->sign : bits) == 0;
}

/* All ones if the sign bit is set. It has no branch, since signs are often random. */
static inline element_bits element_sign_fill(const element_format *format, element_bits bits) {
    return -((bits & format->sign) >> (8 * format->bytes - 1));
}

/* Ranks are ordered as values are, with -0 just below +0, and neighbouring values differ by 1. */
static inline uint64_t element_rank(const element_format *format, element_bits bits) {
    element_bits if_negative = element_sign_fill(format, bits) & format->mask;
    return bits ^ (format->sign | (is_float(format) ? if_negative : 0));
}

static inline element_bits element_of_rank(const element_format *format, uint64_t rank) {
    return rank ^ (is_float(format) && !(rank & format->sign) ? format->mask : format->sign);
}

/* Infinities, for floats. */
element_bits element_lowest(const element_format *format);
element_bits element_highest(const element_format *format);

/* An integer or bool, extended to 64 bits by its sign. */
static inline uint64_t whole_of_element(const element_format *format, element_bits bits) {
    return format->kind == WARP_KIND_BOOL ? bits != 0 : (bits ^ format->sign) - format->sign;
}

static inline element_bits bits_of_double(double value) {
    element_bits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_of_bits(element_bits bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float float_of_bits(element_bits bits) {
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return value;
}

/* Exact, but for 64-bit integers, which round to nearest even. */
static inline double double_of_element(const element_format *format, element_bits bits) {
    if (format->dtype == WARP_U64)
        return (double)bits;
    if (!is_float(format))
        return (double)(int64_t)whole_of_element(format, bits);
    if (format->dtype == WARP_F64)
        return double_of_bits(bits);
    element_bits magnitude = bits & ~format->sign;
    element_bits wide = magnitude << (DBL_MANT_DIG - format->digits);
    double rebias = double_of_bits((element_bits)(2 * 1023 - format->bias) << 52);
    wide = magnitude >= format->infinity ? wide | bits_of_double(INFINITY)
                                         : bits_of_double(double_of_bits(wide) * rebias);
    return double_of_bits(wide | (bits & format->sign) << (64 - 8 * format->bytes));
}

/* For float formats: rounds to nearest even, and gives the positive quiet NaN for every NaN. */
static inline element_bits element_of_double(const element_format *format, double value) {
    if (isnan(value))
        return format->infinity | (element_bits)1 << (format->digits - 2);
    element_bits wide = bits_of_double(fabs(value));
    if (format->dtype == WARP_F64)
        return bits_of_double(value);
    if (format->dtype == WARP_F32) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)value}, sizeof bits);
        return bits;
    }
    element_bits sign = bits_of_double(value) >> 63 << (8 * format->bytes - 1);
    if (fabs(value) < format->smallest_normal) {
        double aligner = format->smallest * 0x1p52; /* its last place is the smallest subnormal */
        return sign | (bits_of_double(fabs(value) + aligner) - bits_of_double(aligner));
    }
    int dropped = DBL_MANT_DIG - format->digits;
    wide += ((element_bits)1 << (dropped - 1)) - 1 + (wide >> dropped & 1);
    element_bits magnitude = (wide - ((element_bits)(1023 - format->bias) << 52)) >> dropped;
    return sign | (magnitude < format->infinity ? magnitude : format->infinity);
}

/* Floats round, integers wrap, and a bool is whether the value is not zero. */
static inline element_bits element_of_whole(const element_format *format, int64_t value) {
    if (is_float(format))
        return element_of_double(format, (double)value);
    return format->kind == WARP_KIND_BOOL ? value != 0 : (element_bits)value & format->mask;
}

static inline element_bits element_negated(const element_format *format, element_bits bits) {
    return is_float(format) ? bits ^ format->sign : element_of_whole(format, (int64_t)-bits);
}

typedef uint16_t any_16_bits __attribute__((may_alias));
typedef uint32_t any_32_bits __attribute__((may_alias));
typedef uint64_t any_64_bits __attribute__((may_alias));

static inline element_bits element_load(const void *elements, int64_t index, int bytes) {
    switch (bytes) {
    case 1:
        return ((const uint8_t *)elements)[index];
    case 2:
        return ((const any_16_bits *)elements)[index];
    case 4:
        return ((const any_32_bits *)elements)[index];
    default:
        return ((const any_64_bits *)elements)[index];
    }
}

static inline void element_store(void *elements, int64_t index, int bytes, element_bits bits) {
    if (bytes == 1)
        ((uint8_t *)elements)[index] = (uint8_t)bits;
    else if (bytes == 2)
        ((any_16_bits *)elements)[index] = (uint16_t)bits;
    else if (bytes == 4)
        ((any_32_bits *)elements)[index] = (uint32_t)bits;
    else
        ((any_64_bits *)elements)[index] = bits;
}

/* Fills `bytes` bytes with a period of `period_bytes`, which the start of `memory` holds. */
void repeat_bytes(void *memory, size_t period_bytes, size_t bytes);

#endif
