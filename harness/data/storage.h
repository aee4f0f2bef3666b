/* A case's input, laid out in host memory. */
#ifndef HARNESS_STORAGE_H
#define HARNESS_STORAGE_H

#include "data/data_spec.h"

/* Elements `begin` to `end` - 1 of a storage. */
typedef struct span {
    int64_t begin, end;
} span;

/* Ascending and apart. */
typedef struct span_list {
    span *items; /* to free */
    size_t count;
} span_list;

/* Every element that the case reads, and all within `margin` of them, past the storage's ends too.
 * Only the wide gaps of far strides are left out, so that they cost neither time nor memory. */
span_list storage_spans(const bench_case *bench, int64_t margin);

/* The same elements, in pieces of a size that suits one thread. */
span_list spans_in_pieces(span_list spans);

/* Writes the case's own data. Values and files fill the part of `pieces` that is in the storage; a
 * distribution leaves the gaps between strided elements as they are. */
warp_status storage_write(const bench_case *bench, span_list pieces, void *storage);

typedef struct nonfinite_survey {
    int64_t count;
    int64_t first; /* the lowest index in storage; -1 if none */
} nonfinite_survey;

/* Of the elements that the case reads. */
nonfinite_survey storage_survey(const bench_case *bench, const void *storage);

#endif
