/* The accumulator of sums and products. Integers compute in unsigned lanes of at least 32 bits,
 * which wrap without undefined behaviour, and take their own width when finished. */
#ifndef REDUCE_TOTAL_H
#define REDUCE_TOTAL_H

#include "values/small_integers.h"

#define TOTAL_KIND OF(TOTAL, KIND)

#define CONVERSION element_to_total
#define FROM ELEMENT
#define TO TOTAL
#include "values/convert.h"

#define CONVERSION total_to_result
#define FROM TOTAL
#define TO TOTAL_RESULT
#include "values/convert.h"

typedef OF(TOTAL, value) total_value;
typedef OF(TOTAL_RESULT, bits) total_result;

#if TOTAL_KIND == KIND_FLOAT
typedef total_value total_lanes;
#define total_round OF(TOTAL, round)
#elif TOTAL_KIND == KIND_BOOL || OF(TOTAL, BYTES) == 8
typedef u64_lanes total_lanes;
#define total_round(value) (value)
#else
typedef u32_lanes total_lanes;
#define total_round(value) (value)
#endif

/* Whether the accumulator holds each element unchanged, so that narrow sums can come first. */
#define TOTAL_HOLDS_SMALL_INTEGERS              \
    (SMALL_INTEGERS && OF(TOTAL, BYTES) >= 4 && \
     (TOTAL_KIND == KIND_SIGNED || (TOTAL_KIND == KIND_UNSIGNED && ELEMENT_KIND != KIND_SIGNED)))

FUNCTION total_lanes total_of(element_bits element) {
    return total_round(CONVERT(total_lanes, element_to_total(OF(ELEMENT, decode)(element))));
}

FUNCTION total_lanes total_of_magnitude(element_bits element) {
    total_lanes value = total_of(element);
#if TOTAL_KIND == KIND_FLOAT
    return LARGER(-value, value);
#else
    return SELECT(CONVERT(total_value, value) < SPLAT(total_value, 0), -value, value);
#endif
}

FUNCTION total_lanes total_of_small_sum(small_sum sum) {
    return CONVERT(total_lanes, RESIZE(i64_lanes, sum));
}

FUNCTION total_lanes total_add(total_lanes a, total_lanes b) {
    return total_round(a + b);
}

FUNCTION total_lanes total_multiply(total_lanes a, total_lanes b) {
    return total_round(a * b);
}

FUNCTION total_result total_finish(total_lanes total) {
#if TOTAL_KIND == KIND_BOOL
    total = SMALLER(total, SPLAT(total_lanes, 1));
#endif
    return OF(TOTAL_RESULT, encode)(total_to_result(CONVERT(total_value, total)));
}

#endif
