/* Any problem seen as a matrix, with a row for each output and a column for each element behind it,
 * and visited in tiles that follow the storage's own order. Segments make the matrix ragged: its
 * `columns` are then the whole input, and a tile is a part of one row. */
#ifndef HARNESS_LAYOUT_H
#define HARNESS_LAYOUT_H

#include "config/case.h"
#include "data/element.h"

enum { TILE_ELEMENTS = 4096, TILE_MAX_ROWS = 256, TILE_MAX_COLUMNS = 1024 };

static inline int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t dividend, int64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

typedef struct layout_axis {
    int64_t length;
    int64_t stride;
    int64_t weight; /* what a step adds to the row-major index within its group */
} layout_axis;

/* Nearest in storage first. It has at least one axis. */
typedef struct axis_group {
    int rank;
    layout_axis axes[REDUCE_MAX_RANK];
    int64_t count;
} axis_group;

typedef struct layout {
    const element_format *format;
    int64_t offset;
    axis_group rows, columns;
    axis_group all;     /* both together, without weights */
    bool overlaps;      /* two positions may share an element */
    bool rows_adjacent; /* the next element in storage belongs to another row */
    int tile_rows, tile_columns;
    const int64_t *cuts; /* the segments' offsets; NULL unless ragged */
} layout;

/* Every position of the problem. The offsets of any segments must be listed, and stay in place. */
layout layout_of(const bench_case *bench);
/* Without the axes of stride 0, which only repeat elements, unless segments cut them. */
layout layout_without_repeats(const bench_case *bench);
/* In storage; both arguments are row-major indices. */
int64_t layout_locate(const layout *matrix, int64_t row, int64_t column);

static inline int64_t layout_row_length(const layout *matrix, int64_t row) {
    return matrix->cuts ? matrix->cuts[row + 1] - matrix->cuts[row] : matrix->columns.count;
}

int64_t layout_longest_row(const layout *matrix);
/* How many positions all rows have, and where in storage one of them is, counting row by row. */
int64_t layout_position_count(const layout *matrix);
int64_t layout_locate_position(const layout *matrix, int64_t position);

/* Consecutive rows or columns, in the order of the visit. */
typedef struct tile_edge {
    int count;
    int64_t first_offset, first_index;
    int64_t offsets[TILE_MAX_COLUMNS], indices[TILE_MAX_COLUMNS]; /* from the first */
    int straight_count; /* how many of those lie along the nearest axis */
} tile_edge;

typedef struct tile {
    const layout *matrix;
    tile_edge rows, columns;
    int64_t row_length;
    element_bits bits[TILE_ELEMENTS]; /* row by row */
} tile;

int64_t layout_row_tiles(const layout *matrix);
/* Across a row of this length. */
int64_t layout_column_tiles(const layout *matrix, int64_t row_length);

void tile_start(tile *view, const layout *matrix);
/* Rows first, then columns. */
void tile_seek_rows(tile *view, int64_t row_tile);
void tile_seek_columns(tile *view, int64_t column_tile);
void tile_load(tile *view, const void *storage);
void tile_store(tile *view, void *storage);

static inline int64_t edge_index(const tile_edge *edge, int position) {
    return edge->first_index + edge->indices[position];
}

static inline int64_t edge_offset(const tile_edge *edge, int position) {
    return edge->first_offset + edge->offsets[position];
}

/* Calls `visit` once for each tile, not yet loaded; from many threads if `threaded`. */
typedef void tile_visitor(tile *view, void *context);
void layout_visit(const layout *matrix, bool threaded, tile_visitor *visit, void *context);

#endif
