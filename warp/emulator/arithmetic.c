/* The GPUs' arithmetic instructions that C has no operator for. */
#include <warp/emulator_calls.h>

#include <float.h>
#include <math.h>

enum { F16_SIGN = 0x8000, F16_INFINITY = 0x7c00, F16_NAN = 0x7fff, F16_ONE_IN_ULPS = 0x400 };

warp_f32 warp_f16_to_f32(warp_f16 half) {
    const int magnitude = half.bits & ~F16_SIGN, exponent = magnitude / F16_ONE_IN_ULPS;
    const int fraction = magnitude % F16_ONE_IN_ULPS;
    float value = magnitude == F16_INFINITY ? INFINITY : NAN;
    if (exponent == 0)
        value = (float)fraction * 0x1p-24F;
    else if (magnitude < F16_INFINITY)
        value = (float)(F16_ONE_IN_ULPS + fraction) * (float)(1 << exponent) * 0x1p-25F;
    return half.bits & F16_SIGN ? -value : value;
}

/* A significand that rounds up to 2 carries into the exponent, and from the largest to infinity. */
warp_f16 warp_f32_to_f16(warp_f32 value) {
    if (isnan(value))
        return (warp_f16){F16_NAN};
    const float magnitude = fminf(fabsf(value), 0x1p16F);
    const int exponent = magnitude < 0x1p-14F ? -14 : ilogbf(magnitude);
    const long bits = (exponent + 14) * F16_ONE_IN_ULPS + lrintf(ldexpf(magnitude, 10 - exponent));
    return (warp_f16){(warp_u16)(bits | (signbit(value) ? F16_SIGN : 0))};
}

warp_f32 warp_fma_f32(warp_f32 a, warp_f32 b, warp_f32 c) {
    return fmaf(a, b, c);
}

warp_f64 warp_fma_f64(warp_f64 a, warp_f64 b, warp_f64 c) {
    return fma(a, b, c);
}

warp_f32 warp_sqrt_f32(warp_f32 value) {
    return sqrtf(value);
}

warp_f64 warp_sqrt_f64(warp_f64 value) {
    return sqrt(value);
}

/* Flushes a subnormal result, as the hardware may. */
warp_f32 warp_exp2_f32(warp_f32 exponent) {
    const float power = exp2f(exponent);
    return power < FLT_MIN ? 0 : power;
}
