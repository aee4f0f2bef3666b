/* Each dtype T in lanes. The prelude gives T_KIND and T_BYTES, and calls bool `truth`.
 *
 *   T_bits, T_value     as stored; as computed with (halves travel as f32)
 *   T_decode, T_encode  between the two; encoding rounds to nearest even
 *   T_canonical         bits with every NaN made the positive quiet one
 *   T_round             a value as T would hold it */

#define INTEGER_DTYPE(T)                             \
    typedef OF(unsigned, T##_BYTES) T##_bits;        \
    typedef T##_lanes T##_value;                     \
    FUNCTION T##_value T##_decode(T##_bits bits) {   \
        return (T##_value)bits;                      \
    }                                                \
    FUNCTION T##_bits T##_encode(T##_value value) {  \
        return (T##_bits)value;                      \
    }                                                \
    FUNCTION T##_bits T##_canonical(T##_bits bits) { \
        return bits;                                 \
    }

INTEGER_DTYPE(i8)
INTEGER_DTYPE(i16)
INTEGER_DTYPE(i32)
INTEGER_DTYPE(i64)
INTEGER_DTYPE(u8)
INTEGER_DTYPE(u16)
INTEGER_DTYPE(u32)
INTEGER_DTYPE(u64)

typedef u8_lanes truth_bits;
typedef u8_lanes truth_value;
#define truth_encode u8_encode
#define truth_canonical truth_decode

FUNCTION truth_value truth_decode(truth_bits bits) {
    return CONVERT(u8_lanes, SMALLER(bits, SPLAT(u8_lanes, 1)));
}

#define f16_FRACTION_BITS 10
#define bf16_FRACTION_BITS 7
#define f32_FRACTION_BITS 23
#define f64_FRACTION_BITS 52

#define SIGN_BIT(T) (1ull << (8 * OF(T, BYTES) - 1))
#define FRACTION_MASK(T) ((1ull << OF(T, FRACTION_BITS)) - 1)
#define INFINITY_BITS(T) (SIGN_BIT(T) - 1 - FRACTION_MASK(T))
#define NAN_BITS(T) (INFINITY_BITS(T) + (FRACTION_MASK(T) + 1) / 2)

FUNCTION f32_lanes bf16_widen(u16_lanes bits) {
    return f32_from_bits(CONVERT(u32_lanes, bits) << 16);
}

#define FLOAT_DTYPE(T, carrier, widen, narrow)                                  \
    typedef OF(unsigned, T##_BYTES) T##_bits;                                   \
    typedef carrier T##_value;                                                  \
    FUNCTION T##_bits T##_canonical(T##_bits bits) {                            \
        typedef OF(signed, T##_BYTES) ordered;                                  \
        ordered magnitude = (ordered)(bits & SPLAT(T##_bits, SIGN_BIT(T) - 1)); \
        return SELECT(PRECEDES(SPLAT(ordered, INFINITY_BITS(T)), magnitude),    \
                      SPLAT(T##_bits, NAN_BITS(T)), bits);                      \
    }                                                                           \
    FUNCTION T##_value T##_decode(T##_bits bits) {                              \
        return widen(bits);                                                     \
    }                                                                           \
    FUNCTION T##_bits T##_encode(T##_value value) {                             \
        return T##_canonical(narrow(value));                                    \
    }                                                                           \
    FUNCTION T##_value T##_round(T##_value value) {                             \
        return widen(narrow(value));                                            \
    }

FLOAT_DTYPE(f16, f32_lanes, f16_widen, f16_narrow)
FLOAT_DTYPE(bf16, f32_lanes, bf16_widen, bf16_narrow)
FLOAT_DTYPE(f32, f32_lanes, f32_from_bits, f32_to_bits)
FLOAT_DTYPE(f64, f64_lanes, f64_from_bits, f64_to_bits)

/* Rounding to odd keeps, in the last bit, whether anything was lost, so that a second rounding to a
 * half gives what one rounding would have. */
FUNCTION f32_lanes f64_to_odd_f32(f64_lanes value) {
    f32_lanes nearest = CONVERT(f32_lanes, value);
    u64_lanes exact = f64_to_bits(value) << 1;
    u64_lanes rounded = f64_to_bits(CONVERT(f64_lanes, nearest)) << 1;
    u32_lanes bits = f32_to_bits(nearest);
    u32_lanes towards_zero = SELECT(rounded > exact, bits - 1, bits);
    return f32_from_bits(SELECT(rounded != exact, towards_zero | 1, bits));
}
