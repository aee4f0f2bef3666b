/* Lanes on a GPU: each thread is one lane, so every lane type is a scalar. */
#include <warp.h>

#define FUNCTION WARP_FUNCTION
#define UNROLLED WARP_UNROLL
#define UNROLLED_ON_GPU WARP_UNROLL /* where only that keeps an array in registers */
#define NARROWEST_LANE_BYTES 4
#define HAS_FLOAT_MAXIMUM 1

#define LANE_TYPE(scalar, name) typedef scalar name

#define SPLAT(type, scalar) ((type)(scalar))
#define CONVERT(type, value) ((type)(value))
#define RESIZE(type, value) ((type)(value))
#define SELECT(mask, chosen, otherwise) ((mask) ? (chosen) : (otherwise))
#define ANY_LANE(mask) (mask)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define PRECEDES(a, b) ((a) < (b))

#include "lanes/types.h"

#define f32_to_bits warp_f32_bits
#define f32_from_bits warp_f32_from_bits
#define f64_to_bits warp_f64_bits
#define f64_from_bits warp_f64_from_bits
#define f32_fma warp_fma_f32
#define f64_fma warp_fma_f64
#define f32_sqrt warp_sqrt_f32
#define f64_sqrt warp_sqrt_f64
#define f32_maximum warp_maximum_f32
#define f32_exp2 warp_exp2_f32

FUNCTION f32_lanes f16_widen(u16_lanes bits) {
    warp_f16 half = {bits};
    return warp_f16_to_f32(half);
}

FUNCTION u16_lanes f16_narrow(f32_lanes value) {
    return warp_f32_to_f16(value).bits;
}

FUNCTION u16_lanes bf16_narrow(f32_lanes value) {
    return warp_f32_to_bf16(value).bits;
}
