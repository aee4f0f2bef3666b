/* Lanes on a CPU: LANES elements in a compiler vector. A type wider than VECTOR_BYTES still works,
 * but GCC compares and shuffles it one lane at a time, so hot loops keep to arithmetic on those. */
#include <stdbool.h>

#define FUNCTION static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 64")
#define ROLLED _Pragma("GCC unroll 1")
#define UNROLLED_ON_GPU ROLLED
#define NARROWEST_LANE_BYTES 1
#define HAS_FLOAT_MAXIMUM 0

#define LANE_TYPE(scalar, name) \
    typedef scalar name __attribute__((vector_size(sizeof(scalar) * LANES)))

#include "lanes/types.h"

/* The compiler turns this back into the one instruction that it describes. */
#define EACH_LANE(type, expression)                 \
    ({                                              \
        type each_;                                 \
        UNROLLED                                    \
        for (int lane_ = 0; lane_ < LANES; lane_++) \
            each_[lane_] = (expression);            \
        each_;                                      \
    })

#define SPLAT(type, scalar) ((__typeof__(((type){0})[0]))(scalar) - (type){0})

#define CONVERT(type, value)                        \
    ({                                              \
        __auto_type from_ = (value);                \
        type to_;                                   \
        WIDEN_BY_INSTRUCTION(to_, from_)            \
        to_ = __builtin_convertvector(from_, type); \
        to_;                                        \
    })

#define SIGNED_OF_SIZE(bytes)                                                   \
    __typeof__(__builtin_choose_expr(                                           \
        (bytes) <= 2 * LANES,                                                   \
        __builtin_choose_expr((bytes) == LANES, (i8_lanes){0}, (i16_lanes){0}), \
        __builtin_choose_expr((bytes) == 4 * LANES, (i32_lanes){0}, (i64_lanes){0})))
#define STEP_TOWARDS(type, value)                                                                  \
    __builtin_convertvector(value, SIGNED_OF_SIZE(sizeof value < sizeof(type)   ? sizeof value * 2 \
                                                  : sizeof value > sizeof(type) ? sizeof value / 2 \
                                                                                : sizeof value))

/* GCC keeps a conversion in vectors only if it doubles or halves the width. */
#define RESIZE(type, value)                              \
    ({                                                   \
        __auto_type step0_ = (value);                    \
        __auto_type step1_ = STEP_TOWARDS(type, step0_); \
        __auto_type step2_ = STEP_TOWARDS(type, step1_); \
        __builtin_convertvector(step2_, type);           \
    })

#define SELECT(mask, chosen, otherwise)                                                  \
    ({                                                                                   \
        __auto_type chosen_ = (chosen);                                                  \
        typedef SIGNED_OF_SIZE(sizeof chosen_) bits_;                                    \
        bits_ mask_ = RESIZE(bits_, mask);                                               \
        (__typeof__(chosen_))(((bits_)chosen_ & mask_) | ((bits_)(otherwise) & ~mask_)); \
    })

#define PICK(a, comparison, b, mnemonic)               \
    ({                                                 \
        __auto_type a_ = (a);                          \
        __auto_type b_ = (b);                          \
        __typeof__(a_) picked_;                        \
        PICK_BY_INSTRUCTION(picked_, a_, b_, mnemonic) \
        picked_ = SELECT(a_ comparison b_, a_, b_);    \
        picked_;                                       \
    })
#define LARGER(a, b) PICK(a, >, b, "max")
#define SMALLER(a, b) PICK(a, <, b, "min")

#define PRECEDES(a, b)                                          \
    __builtin_choose_expr(sizeof(a) <= VECTOR_BYTES, (a) < (b), \
                          ((a) - (b)) >> (8 * sizeof(a) / LANES - 1))

#define f32_to_bits(value) ((u32_lanes)(value))
#define f32_from_bits(bits) ((f32_lanes)(bits))
#define f64_to_bits(value) ((u64_lanes)(value))
#define f64_from_bits(bits) ((f64_lanes)(bits))

#include "lanes/instructions.h"

#define ANY_LANE(mask)                          \
    ({                                          \
        __auto_type tested_ = (mask);           \
        any_mask_set(&tested_, sizeof tested_); \
    })

FUNCTION f32_lanes f32_fma(f32_lanes a, f32_lanes b, f32_lanes c) {
    return HAS_FMA ? EACH_LANE(f32_lanes, __builtin_fmaf(a[lane_], b[lane_], c[lane_])) : a * b + c;
}

FUNCTION f64_lanes f64_fma(f64_lanes a, f64_lanes b, f64_lanes c) {
    return HAS_FMA ? EACH_LANE(f64_lanes, __builtin_fma(a[lane_], b[lane_], c[lane_])) : a * b + c;
}

FUNCTION f32_lanes f32_sqrt(f32_lanes value) {
    return EACH_LANE(f32_lanes, __builtin_sqrtf(value[lane_]));
}

FUNCTION f64_lanes f64_sqrt(f64_lanes value) {
    return EACH_LANE(f64_lanes, __builtin_sqrt(value[lane_]));
}

FUNCTION u16_lanes bf16_narrow(f32_lanes value) {
    u32_lanes bits = f32_to_bits(value);
    u32_lanes rounded = bits + 0x7fff + (bits >> 16 & 1);
    return CONVERT(u16_lanes, SELECT(value == value, rounded, bits | 0x400000) >> 16);
}

/* Each lane of the result is lane `source`, an expression in lane_, of a followed by b. */
#ifdef __clang__
#define SHUFFLE(a, b, source) EACH_LANE(__typeof__(a), ((source) < LANES ? a : b)[(source) % LANES])
#else
#define SHUFFLE(a, b, source) __builtin_shuffle(a, b, EACH_LANE(SIGNED_OF_SIZE(sizeof(a)), source))
#endif
