/* Scalars, lines, and the descriptions of them that generic primitives work from. */
#ifndef WARP_TYPES_H
#define WARP_TYPES_H

#ifdef __cplusplus
#define WARP_ALIGNED(bytes) alignas(bytes)
#else
#include <stdbool.h>
#define WARP_ALIGNED(bytes) _Alignas(bytes)
#endif

typedef signed char warp_i8;
typedef short warp_i16;
typedef int warp_i32;
typedef long long warp_i64;
typedef unsigned char warp_u8;
typedef unsigned short warp_u16;
typedef unsigned warp_u32;
typedef unsigned long long warp_u64;
typedef float warp_f32;
typedef double warp_f64;
typedef bool warp_bool;
typedef struct warp_f16 {
    warp_u16 bits;
} warp_f16;
typedef struct warp_bf16 {
    warp_u16 bits;
} warp_bf16;

typedef warp_u64 warp_mask; /* bit i stands for lane i */

#define WARP_ACCESS_BYTES(bytes) ((bytes) < 16 ? (bytes) : 16)
/* For a typedef: 1, 2, 4, 8 or 16 elements that are loaded, moved and reduced side by side. */
#define WARP_LINE(type, count)                                                  \
    struct {                                                                    \
        WARP_ALIGNED(WARP_ACCESS_BYTES(sizeof(type) * (count))) type at[count]; \
    }

typedef enum warp_number {
    WARP_NUMBER_UNSIGNED,
    WARP_NUMBER_SIGNED,
    WARP_NUMBER_BOOL,
    WARP_NUMBER_F16,
    WARP_NUMBER_BF16,
    WARP_NUMBER_F32,
    WARP_NUMBER_F64
} warp_number;

/* X(type, number, extra) */
#define WARP_SCALARS(X, extra)                    \
    X(warp_u8, WARP_NUMBER_UNSIGNED, extra)       \
    X(warp_u16, WARP_NUMBER_UNSIGNED, extra)      \
    X(warp_u32, WARP_NUMBER_UNSIGNED, extra)      \
    X(warp_u64, WARP_NUMBER_UNSIGNED, extra)      \
    X(unsigned long, WARP_NUMBER_UNSIGNED, extra) \
    X(warp_i8, WARP_NUMBER_SIGNED, extra)         \
    X(warp_i16, WARP_NUMBER_SIGNED, extra)        \
    X(warp_i32, WARP_NUMBER_SIGNED, extra)        \
    X(warp_i64, WARP_NUMBER_SIGNED, extra)        \
    X(long, WARP_NUMBER_SIGNED, extra)            \
    X(warp_bool, WARP_NUMBER_BOOL, extra)         \
    X(warp_f16, WARP_NUMBER_F16, extra)           \
    X(warp_bf16, WARP_NUMBER_BF16, extra)         \
    X(warp_f32, WARP_NUMBER_F32, extra)           \
    X(warp_f64, WARP_NUMBER_F64, extra)

/* A primitive sees its operand as packed 32-bit words and a form. On a GPU the form is a constant
 * after inlining, so only the code for that one type is left. */
typedef struct warp_form {
    warp_number number;
    warp_u32 element_bytes;
    warp_u32 elements;
    warp_u32 words;
} warp_form;

enum { WARP_MAX_LINE_WORDS = 32, WARP_MAX_BLOCK_THREADS = 1024 };

#define WARP_WORDS_OF(value) ((warp_u32)(sizeof(value) + 3) / 4)
#define WARP_ELEMENTS_OF(value) ((warp_u32)(sizeof(value) / WARP_ELEMENT_BYTES_OF(value)))
#define WARP_ELEMENT_BYTES_OF(value) ((warp_u32)sizeof(WARP_FIRST_ELEMENT(value)))
#define WARP_FORM_FIELDS(value)                                              \
    WARP_NUMBER_OF(WARP_FIRST_ELEMENT(value)), WARP_ELEMENT_BYTES_OF(value), \
        WARP_ELEMENTS_OF(value), WARP_WORDS_OF(value)

typedef enum warp_op { WARP_OP_SUM, WARP_OP_PROD, WARP_OP_MIN, WARP_OP_MAX } warp_op;

typedef enum warp_shuffle_mode {
    WARP_SHUFFLE_INDEX,
    WARP_SHUFFLE_XOR,
    WARP_SHUFFLE_UP,
    WARP_SHUFFLE_DOWN
} warp_shuffle_mode;

/* Controls of AMD's data-parallel primitives (DPP). Those below 0x100 permute each four lanes. */
enum {
    WARP_DPP_SWAP_NEIGHBOURS = 0xb1,
    WARP_DPP_SWAP_PAIRS = 0x4e,
    WARP_DPP_ROW_MIRROR = 0x140,
    WARP_DPP_ROW_HALF_MIRROR = 0x141
};

#define WARP_PASTE_(a, b) a##b
#define WARP_PASTE(a, b) WARP_PASTE_(a, b)

#endif
