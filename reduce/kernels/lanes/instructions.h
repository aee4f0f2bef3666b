/* The few CPU steps that vector extensions cannot spell well. These use the compiler's builtins,
 * since including the intrinsics headers would double the time of a compile. */

#if defined(__FMA__) || defined(__aarch64__) || defined(FIXED_ORDER)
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

/* Fills a vector with `count` pieces of memory. A plain copy would go by way of the stack. */
FUNCTION void load_pieces(void *vector, const void *const *pieces, int count, int piece_bytes) {
#if defined(__AVX2__) && !defined(__clang__)
    typedef long long piece __attribute__((vector_size(16), aligned(1)));
    typedef long long pair __attribute__((vector_size(32), aligned(1)));
    typedef int words __attribute__((vector_size(16), aligned(1)));
    if (count == 2) {
        pair low = (pair)__builtin_ia32_si256_si(*(const words *)pieces[0]);
        *(pair *)vector = __builtin_ia32_insert128i256(low, *(const piece *)pieces[1], 1);
        return;
    }
#endif
    UNROLLED
    for (int i = 0; i < count; i++)
        __builtin_memcpy((char *)vector + i * piece_bytes, pieces[i], piece_bytes);
}

/* GCC does not find x86's minimum and maximum in a comparison and a selection, and widens part of a
 * register in four instructions or lane by lane. These expand to a chain of `if ... else`, which
 * the general way follows. */
#if defined(__AVX2__) && !defined(__clang__) && LANES > 1
#define PICK_IF(type, instruction, result, a, b)                              \
    if (__builtin_types_compatible_p(__typeof__(a), type) && sizeof a >= 8 && \
        sizeof a <= VECTOR_BYTES)                                             \
        __asm__(instruction " %2, %1, %0" : "=v"(result) : "v"(a), "v"(b));   \
    else
#define PICK_BY_INSTRUCTION(result, a, b, mnemonic)      \
    PICK_IF(i8_lanes, "vp" mnemonic "sb", result, a, b)  \
    PICK_IF(u8_lanes, "vp" mnemonic "ub", result, a, b)  \
    PICK_IF(i16_lanes, "vp" mnemonic "sw", result, a, b) \
    PICK_IF(u16_lanes, "vp" mnemonic "uw", result, a, b) \
    PICK_IF(i32_lanes, "vp" mnemonic "sd", result, a, b) \
    PICK_IF(u32_lanes, "vp" mnemonic "ud", result, a, b) \
    PICK_IF(f32_lanes, "v" mnemonic "ps", result, a, b)  \
    PICK_IF(f64_lanes, "v" mnemonic "pd", result, a, b)
#define WIDEN_IF(source, lane_bytes, gives_floats, instruction, to, from)                         \
    if (__builtin_types_compatible_p(__typeof__(from), source) && sizeof to[0] == (lane_bytes) && \
        IS_FLOAT(to) == (gives_floats) && sizeof to <= VECTOR_BYTES && sizeof to >= 16 &&         \
        sizeof from >= (__GNUC__ >= 12 ? 4 : 8))                                                  \
        __asm__(instruction " %1, %0" : "=v"(to) : "vm"(from));                                   \
    else
#define IS_FLOAT(vector) ((__typeof__(vector[0]))0.5 != 0)
#define WIDEN_BY_INSTRUCTION(to, from)                   \
    WIDEN_IF(u8_lanes, 2, false, "vpmovzxbw", to, from)  \
    WIDEN_IF(i8_lanes, 2, false, "vpmovsxbw", to, from)  \
    WIDEN_IF(u8_lanes, 4, false, "vpmovzxbd", to, from)  \
    WIDEN_IF(i8_lanes, 4, false, "vpmovsxbd", to, from)  \
    WIDEN_IF(u8_lanes, 8, false, "vpmovzxbq", to, from)  \
    WIDEN_IF(i8_lanes, 8, false, "vpmovsxbq", to, from)  \
    WIDEN_IF(u16_lanes, 4, false, "vpmovzxwd", to, from) \
    WIDEN_IF(i16_lanes, 4, false, "vpmovsxwd", to, from) \
    WIDEN_IF(u16_lanes, 8, false, "vpmovzxwq", to, from) \
    WIDEN_IF(i16_lanes, 8, false, "vpmovsxwq", to, from) \
    WIDEN_IF(u32_lanes, 8, false, "vpmovzxdq", to, from) \
    WIDEN_IF(i32_lanes, 8, false, "vpmovsxdq", to, from) \
    WIDEN_IF(i32_lanes, 8, true, "vcvtdq2pd", to, from)  \
    WIDEN_IF(f32_lanes, 8, true, "vcvtps2pd", to, from)
#else
#define PICK_BY_INSTRUCTION(result, a, b, mnemonic)
#define WIDEN_BY_INSTRUCTION(to, from)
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
