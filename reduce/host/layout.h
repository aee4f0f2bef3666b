/* A problem's axes in canonical form: split into kept and reduced, sorted, flipped and merged, so
 * that most problems become one axis of each kind. */
#ifndef REDUCE_LAYOUT_H
#define REDUCE_LAYOUT_H

#include <reduce.h>

typedef struct axis {
    int64_t length;
    int64_t stride;
    int64_t output_stride;
    bool varies;     /* with the leading length */
    int64_t granule; /* every length it can have is a multiple of this */
} axis;

/* At least one axis, outermost first. */
typedef struct axis_list {
    int rank;
    axis at[REDUCE_MAX_RANK];
    int64_t count; /* the product of the lengths */
} axis_list;

typedef struct layout {
    axis_list kept, reduced;
    int64_t input_offset, output_offset; /* in elements; flipped axes start from their far end */
} layout;

/* `ordered` keeps the reduced axes' order and direction, which positions are counted in. */
layout layout_of(const reduce_problem *problem, bool ordered, bool variable_leading);
/* Walks the longest reduced axis innermost, whatever its stride. */
void layout_lengthen_spans(layout *shape);
layout layout_with_leading(const layout *planned, int64_t leading_length);

static inline const axis *innermost(const axis_list *axes) {
    return &axes->at[axes->rank - 1];
}

bool axes_vary(const axis_list *axes);

/* The lowest and highest element of an input that has any, counted from `input_offset`. */
typedef struct reach {
    int64_t lowest, highest;
} reach;
reach layout_reach(const layout *shape);

/* Whether neighbouring outputs lie closer in memory than neighbouring reduced elements. */
bool layout_prefers_columns(const layout *shape);
/* Whether the input is [outputs, length], row-major with no gaps, and the length is fixed. */
bool layout_has_dense_rows(const layout *shape);
/* Whether each output's neighbours form gapless rows of fixed width along the reduced axis. */
bool layout_has_dense_columns(const layout *shape);
/* The largest power of two, up to `limit`, that divides the strides of all axes but `except`. */
int64_t layout_stride_alignment(const layout *shape, const axis *except, int64_t limit);

#endif
