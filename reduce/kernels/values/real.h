/* The accumulator of statistics. */
#ifndef REDUCE_REAL_H
#define REDUCE_REAL_H

#define CONVERSION element_to_real
#define FROM ELEMENT
#define TO REAL
#include "values/convert.h"

#define CONVERSION real_to_result
#define FROM REAL
#define TO REAL_RESULT
#include "values/convert.h"

#if OF(REAL, BYTES) == 8
#define CARRIER f64
#define BY_PRECISION(for_f32, for_f64) (for_f64)
#else
#define CARRIER f32
#define BY_PRECISION(for_f32, for_f64) (for_f32)
#endif

typedef OF(CARRIER, value) real;
typedef OF(CARRIER, bits) real_bits;
typedef OF(REAL_RESULT, bits) real_result;

#define real_round OF(REAL, round)
#define real_to_bits OF(CARRIER, to_bits)
#define real_from_bits OF(CARRIER, from_bits)
#define real_fma OF(CARRIER, fma)
#define real_sqrt OF(CARRIER, sqrt)

#define REAL_SPLAT(scalar) SPLAT(real, scalar)
#define REAL_INFINITY real_from_bits(SPLAT(real_bits, INFINITY_BITS(CARRIER)))
#define REAL_NAN real_from_bits(SPLAT(real_bits, NAN_BITS(CARRIER)))

FUNCTION real real_of(element_bits element) {
    return real_round(element_to_real(OF(ELEMENT, decode)(element)));
}

FUNCTION real real_abs(real value) {
    return real_from_bits(real_to_bits(value) & SPLAT(real_bits, SIGN_BIT(CARRIER) - 1));
}

#define HAS_REAL_INSTRUCTIONS (HAS_FLOAT_MAXIMUM && OF(REAL, BYTES) < 8)

/* NaN if either is. */
FUNCTION real real_maximum(real a, real b) {
#if HAS_REAL_INSTRUCTIONS
    return f32_maximum(a, b);
#else
    return SELECT((a > b) | (a != a), a, b);
#endif
}

FUNCTION real_result real_finish(real value) {
    return OF(REAL_RESULT, encode)(real_to_result(real_round(value)));
}

#endif
