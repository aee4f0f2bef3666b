/* Bit casts, bf16, and the extrema that keep NaN and order zeros. */
#ifndef WARP_NUMBERS_H
#define WARP_NUMBERS_H

WARP_INLINE warp_u32 warp_f32_bits(warp_f32 value) {
    warp_u32 bits;
    WARP_COPY(&bits, &value, sizeof bits);
    return bits;
}

WARP_INLINE warp_f32 warp_f32_from_bits(warp_u32 bits) {
    warp_f32 value;
    WARP_COPY(&value, &bits, sizeof bits);
    return value;
}

WARP_INLINE warp_u64 warp_f64_bits(warp_f64 value) {
    warp_u64 bits;
    WARP_COPY(&bits, &value, sizeof bits);
    return bits;
}

WARP_INLINE warp_f64 warp_f64_from_bits(warp_u64 bits) {
    warp_f64 value;
    WARP_COPY(&value, &bits, sizeof bits);
    return value;
}

WARP_INLINE warp_f32 warp_bf16_to_f32(warp_bf16 half) {
    return warp_f32_from_bits((warp_u32)half.bits << 16);
}

/* These give the same bits as NVIDIA's instructions, down to the NaN. */
#ifndef WARP_HAS_NATIVE_NUMBERS
WARP_INTERNAL warp_bf16 warp_f32_to_bf16(warp_f32 value) {
    const warp_u32 bits = warp_f32_bits(value);
    const warp_u32 rounded = (bits + 0x7fffu + (bits >> 16 & 1)) >> 16;
    const warp_bf16 half = {(warp_u16)(value != value ? 0x7fffu : rounded)};
    return half;
}

WARP_INTERNAL warp_f32 warp_maximum_f32(warp_f32 a, warp_f32 b) {
    const warp_u32 a_bits = warp_f32_bits(a), b_bits = warp_f32_bits(b);
    const warp_u32 larger = a == b ? a_bits & b_bits : a > b ? a_bits : b_bits;
    return warp_f32_from_bits(a != a || b != b ? 0x7fffffffu : larger);
}

WARP_INTERNAL warp_f32 warp_minimum_f32(warp_f32 a, warp_f32 b) {
    const warp_u32 a_bits = warp_f32_bits(a), b_bits = warp_f32_bits(b);
    const warp_u32 smaller = a == b ? a_bits | b_bits : a < b ? a_bits : b_bits;
    return warp_f32_from_bits(a != a || b != b ? 0x7fffffffu : smaller);
}
#endif

#endif
