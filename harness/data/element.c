#include "data/element.h"

#define MASK(bytes) (UINT64_MAX >> (64 - 8 * (bytes)))
#define TOP_BIT(bytes) (MASK(bytes) / 2 + 1)
#define SIGNED(id, bytes) \
    [id] = {id, WARP_KIND_SIGNED, bytes, 8 * (bytes)-1, MASK(bytes), .sign = TOP_BIT(bytes)}
#define UNSIGNED(id, bytes) [id] = {id, WARP_KIND_UNSIGNED, bytes, 8 * (bytes), .mask = MASK(bytes)}
#define FLOAT(id, bytes, digits, ...) \
    [id] = {id, WARP_KIND_FLOAT, bytes, digits, MASK(bytes), TOP_BIT(bytes), __VA_ARGS__}

static const element_format formats[WARP_DTYPE_END] = {
    FLOAT(WARP_F16, 2, 11, 0x7c00, 15, 0x1p-10, 0x1p-24, 0x1p-14, 65504),
    FLOAT(WARP_BF16, 2, 8, 0x7f80, 127, 0x1p-7, 0x1p-133, FLT_MIN, 0x1.fep127),
    FLOAT(WARP_F32, 4, 24, 0x7f800000, 127, FLT_EPSILON, FLT_TRUE_MIN, FLT_MIN, FLT_MAX),
    FLOAT(WARP_F64, 8, 53, 0x7ff0000000000000, 1023, DBL_EPSILON, DBL_TRUE_MIN, DBL_MIN, DBL_MAX),
    SIGNED(WARP_I8, 1),
    SIGNED(WARP_I16, 2),
    SIGNED(WARP_I32, 4),
    SIGNED(WARP_I64, 8),
    UNSIGNED(WARP_U8, 1),
    UNSIGNED(WARP_U16, 2),
    UNSIGNED(WARP_U32, 4),
    UNSIGNED(WARP_U64, 8),
    [WARP_BOOL] = {WARP_BOOL, WARP_KIND_BOOL, .bytes = 1, .digits = 1, .mask = MASK(1)},
};

const element_format *format_of(warp_dtype dtype) {
    return &formats[dtype];
}

element_bits element_lowest(const element_format *format) {
    return format->sign | format->infinity;
}

element_bits element_highest(const element_format *format) {
    return is_float(format) ? format->infinity : UINT64_MAX >> (64 - format->digits);
}

void repeat_bytes(void *memory, size_t period_bytes, size_t bytes) {
    for (size_t done = period_bytes; done < bytes; done *= 2)
        memcpy((char *)memory + done, memory, done < bytes - done ? done : bytes - done);
}
