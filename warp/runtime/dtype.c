#include <warp_runtime.h>

static const struct {
    const char *name;
    size_t bytes;
    warp_dtype_kind kind;
} dtypes[WARP_DTYPE_END] = {
#define ROW(id, name, bytes, kind) [WARP_##id] = {#name, bytes, WARP_KIND_##kind},
    WARP_DTYPES(ROW)
#undef ROW
};

static size_t row_of(warp_dtype dtype) {
    return (size_t)dtype < WARP_DTYPE_END ? (size_t)dtype : WARP_DTYPE_DEFAULT;
}

const char *warp_dtype_name(warp_dtype dtype) {
    return dtypes[row_of(dtype)].name;
}

size_t warp_dtype_bytes(warp_dtype dtype) {
    return dtypes[row_of(dtype)].bytes;
}

warp_dtype_kind warp_dtype_kind_of(warp_dtype dtype) {
    return dtypes[row_of(dtype)].kind;
}
