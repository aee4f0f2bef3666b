/* The few CPU steps that vector extensions cannot spell well. These use the compiler's builtins,
 * since including the intrinsics headers would double the time of a compile. */

#if defined(__FMA__) || defined(__aarch64__)
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

#ifdef __AVX2__
typedef char mask_chunk __attribute__((vector_size(32)));
#define CHUNK_IS_SET(chunk) __builtin_ia32_pmovmskb256(chunk)
#else
typedef long long mask_chunk __attribute__((vector_size(16)));
#define CHUNK_IS_SET(chunk) ((chunk)[0] | (chunk)[1])
#endif

FUNCTION bool any_mask_set(const void *mask, unsigned bytes) {
    if (bytes < sizeof(mask_chunk)) {
        long long words[2] = {0, 0};
        __builtin_memcpy(words, mask, bytes);
        return __builtin_expect((words[0] | words[1]) != 0, 0);
    }
    mask_chunk all = {0};
    UNROLLED
    for (unsigned at = 0; at < bytes; at += sizeof all) {
        mask_chunk chunk;
        __builtin_memcpy(&chunk, (const char *)mask + at, sizeof chunk);
        all |= chunk;
    }
    return __builtin_expect(CHUNK_IS_SET(all) != 0, 0);
}

/* x86's float maximum is exactly a > b ? a : b, which GCC does not see in vectors. */
#if defined(__AVX__) && LANES == 8
#define f32_at_least __builtin_ia32_maxps256
#else
#define f32_at_least LARGER
#endif
#if defined(__AVX__) && LANES == 4
#define f64_at_least __builtin_ia32_maxpd256
#else
#define f64_at_least LARGER
#endif

/* x86 converts halves 16, 8 or 4 at a time; `half_chunk` is the argument that each form takes. */
#if defined(__AVX512F__) && LANES >= 16
#define HALF_CHUNK 16
#define WIDEN_CHUNK(halves) __builtin_ia32_vcvtph2ps512_mask(halves, (float_chunk){0}, 0xffff, 4)
#define NARROW_CHUNK(floats) __builtin_ia32_vcvtps2ph512_mask(floats, 0, (half_chunk){0}, 0xffff)
#elif defined(__F16C__) && LANES >= 8
#define HALF_CHUNK 8
#define WIDEN_CHUNK __builtin_ia32_vcvtph2ps256
#define NARROW_CHUNK(floats) __builtin_ia32_vcvtps2ph256(floats, 0)
#elif defined(__F16C__)
#define HALF_CHUNK 4
#define WIDEN_CHUNK __builtin_ia32_vcvtph2ps
#define NARROW_CHUNK(floats) __builtin_ia32_vcvtps2ph(floats, 0)
#endif

#ifdef HALF_CHUNK

typedef short half_chunk __attribute__((vector_size(HALF_CHUNK < 8 ? 16 : 2 * HALF_CHUNK)));
typedef float float_chunk __attribute__((vector_size(4 * HALF_CHUNK)));
enum { CHUNK_LANES = LANES < HALF_CHUNK ? LANES : HALF_CHUNK };

FUNCTION f32_lanes f16_widen(u16_lanes bits) {
    f32_lanes value;
    UNROLLED
    for (int lane = 0; lane < LANES; lane += CHUNK_LANES) {
        half_chunk halves = {0};
        __builtin_memcpy(&halves, (short *)&bits + lane, 2 * CHUNK_LANES);
        float_chunk floats = WIDEN_CHUNK(halves);
        __builtin_memcpy((float *)&value + lane, &floats, 4 * CHUNK_LANES);
    }
    return value;
}

FUNCTION u16_lanes f16_narrow(f32_lanes value) {
    u16_lanes bits;
    UNROLLED
    for (int lane = 0; lane < LANES; lane += CHUNK_LANES) {
        float_chunk floats = {0};
        __builtin_memcpy(&floats, (float *)&value + lane, 4 * CHUNK_LANES);
        half_chunk halves = NARROW_CHUNK(floats);
        __builtin_memcpy((short *)&bits + lane, &halves, 2 * CHUNK_LANES);
    }
    return bits;
}

#else

/* Without the instructions: the exponent is re-biased, and float addition handles subnormals. */
FUNCTION f32_lanes f16_widen(u16_lanes narrow) {
    u32_lanes bits = CONVERT(u32_lanes, narrow);
    u32_lanes shifted = (bits & 0x7fff) << 13;
    u32_lanes subnormal = f32_to_bits(f32_from_bits(shifted + (113 << 23)) - 0x1p-14f);
    u32_lanes magnitude = SELECT(shifted < 1 << 23, subnormal, shifted + (112 << 23));
    magnitude = SELECT(shifted >= 31 << 23, shifted | 0x7f800000, magnitude);
    return f32_from_bits(magnitude | (bits & 0x8000) << 16);
}

FUNCTION u16_lanes f16_narrow(f32_lanes value) {
    u32_lanes magnitude = f32_to_bits(value) & 0x7fffffff;
    u32_lanes normal = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    u32_lanes subnormal = f32_to_bits(f32_from_bits(magnitude) + 0.5f) - (126 << 23);
    u32_lanes bits =
        SELECT(magnitude < 113 << 23, subnormal, SMALLER(normal, SPLAT(u32_lanes, 0x7c00)));
    bits = SELECT(value == value, bits, SPLAT(u32_lanes, 0x7e00));
    return CONVERT(u16_lanes, bits | (f32_to_bits(value) >> 16 & 0x8000));
}

#endif
