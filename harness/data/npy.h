/* NumPy's .npy files: versions 1 to 3, either axis order, either byte order. */
#ifndef HARNESS_NPY_H
#define HARNESS_NPY_H

#include <reduce.h>
#include <stdio.h>

typedef struct npy_header {
    warp_dtype dtype; /* of the bits in the file */
    bool big_endian;
    int rank;
    int64_t shape[REDUCE_MAX_RANK];
    int64_t strides[REDUCE_MAX_RANK]; /* in elements; column-major for a Fortran-order file */
    int64_t count;
    int64_t data_offset_bytes;
} npy_header;

/* `wanted` is the case's dtype, or WARP_DTYPE_DEFAULT if it names none. With WARP_BF16, a file of
 * 2-byte void or 16-bit integers holds raw bits and is reported as bf16. Any other type, a bad
 * header or a short file is INVALID_ARGUMENT, with the path and the cause. */
warp_status npy_read_header(const char *path, warp_dtype wanted, npy_header *header);

enum { NPY_MAX_WRITTEN_RANK = REDUCE_MAX_RANK + 1 }; /* top-k adds an axis */

/* Starts a row-major file; the elements follow. NumPy has no bf16. */
void npy_write_header(FILE *file, warp_dtype dtype, int rank, const int64_t *shape);

#endif
