#include "data/layout.h"

#include <stdlib.h>

/* Enough rows to use a whole cache line of bytes, where rows are adjacent. */
enum { ADJACENT_ROWS = 64 };

static uint64_t distance_of(const layout_axis *axis) {
    return axis->stride ? (uint64_t)llabs(axis->stride) : UINT64_MAX;
}

static void insert_axis(axis_group *group, layout_axis axis) {
    int at = group->rank++;
    for (; at > 0 && distance_of(&group->axes[at - 1]) > distance_of(&axis); at--)
        group->axes[at] = group->axes[at - 1];
    group->axes[at] = axis;
    group->count *= axis.length;
}

static void merge_axes(axis_group *group) {
    int last = 0;
    for (int i = 1; i < group->rank; i++) {
        layout_axis *inner = &group->axes[last], outer = group->axes[i];
        if (outer.stride == inner->stride * inner->length &&
            outer.weight == inner->weight * inner->length)
            inner->length *= outer.length;
        else
            group->axes[++last] = outer;
    }
    if (group->rank == 0)
        group->axes[0] = (layout_axis){.length = 1, .weight = 1};
    group->rank = last + 1;
}

static bool may_overlap(const axis_group *group) {
    int64_t reach = 0;
    for (int i = 0; i < group->rank; i++) {
        if (llabs(group->axes[i].stride) <= reach)
            return true;
        reach += llabs(group->axes[i].stride) * (group->axes[i].length - 1);
    }
    return false;
}

static void choose_tile(layout *matrix) {
    int64_t rows = greater(1, lesser(matrix->rows.count, TILE_MAX_ROWS));
    int64_t columns = greater(1, lesser(matrix->columns.count, TILE_MAX_COLUMNS));
    matrix->rows_adjacent = distance_of(matrix->rows.axes) < distance_of(matrix->columns.axes);
    if (matrix->rows_adjacent)
        columns = lesser(columns, TILE_ELEMENTS / lesser(rows, ADJACENT_ROWS));
    matrix->tile_columns = (int)columns;
    matrix->tile_rows = (int)lesser(rows, TILE_ELEMENTS / columns);
}

static void cut_into_rows(layout *matrix, const bench_case *bench) {
    matrix->cuts = bench->segments->offsets;
    matrix->rows.count = matrix->rows.axes[0].length = bench->problem.segment_count;
    matrix->tile_rows = 1;
}

static layout build(const bench_case *bench, bool with_repeats) {
    const reduce_problem *problem = &bench->problem;
    bool empty = bench->info.output_count == 0 || bench->info.reduced_count == 0;
    layout matrix = {.format = format_of(problem->dtype),
                     .offset = bench->offset,
                     .rows.count = 1,
                     .columns.count = 1,
                     .all.count = 1};
    for (int i = problem->rank - 1; i >= 0; i--) {
        axis_group *group = problem->axes & REDUCE_AXIS(i) ? &matrix.columns : &matrix.rows;
        int64_t length = problem->shape[i], stride = empty ? 0 : problem->strides[i];
        if (length == 1 || (stride == 0 && !empty && !with_repeats))
            continue;
        insert_axis(group, (layout_axis){length, stride, group->count});
        insert_axis(&matrix.all, (layout_axis){length, stride, 0});
    }
    matrix.overlaps = may_overlap(&matrix.all);
    merge_axes(&matrix.rows);
    merge_axes(&matrix.columns);
    merge_axes(&matrix.all);
    choose_tile(&matrix);
    if (bench->segments)
        cut_into_rows(&matrix, bench);
    return matrix;
}

layout layout_of(const bench_case *bench) {
    return build(bench, true);
}

layout layout_without_repeats(const bench_case *bench) {
    return build(bench, bench->segments != NULL);
}

static int64_t offset_of_index(const axis_group *group, int64_t index) {
    int64_t offset = 0;
    for (const layout_axis *axis = group->axes; axis < group->axes + group->rank; axis++)
        offset += index / axis->weight % axis->length * axis->stride;
    return offset;
}

int64_t layout_locate(const layout *matrix, int64_t row, int64_t column) {
    if (matrix->cuts)
        return matrix->offset + (matrix->cuts[row] + column) * matrix->columns.axes[0].stride;
    return matrix->offset + offset_of_index(&matrix->rows, row) +
           offset_of_index(&matrix->columns, column);
}

int64_t layout_longest_row(const layout *matrix) {
    int64_t longest = matrix->cuts ? 0 : matrix->columns.count;
    for (int64_t row = 0; matrix->cuts && row < matrix->rows.count; row++)
        longest = greater(longest, layout_row_length(matrix, row));
    return longest;
}

int64_t layout_position_count(const layout *matrix) {
    return matrix->cuts ? matrix->cuts[matrix->rows.count] - matrix->cuts[0]
                        : matrix->rows.count * matrix->columns.count;
}

int64_t layout_locate_position(const layout *matrix, int64_t position) {
    int64_t length = matrix->columns.count;
    return layout_locate(matrix, position / length, position % length);
}

int64_t layout_row_tiles(const layout *matrix) {
    return divide_up(matrix->rows.count, matrix->tile_rows);
}

int64_t layout_column_tiles(const layout *matrix, int64_t row_length) {
    return row_length <= matrix->tile_columns ? row_length > 0
                                              : divide_up(row_length, matrix->tile_columns);
}
