#include "data/layout.h"

enum { TILES_PER_TASK = 32 };

static void list_positions(tile_edge *edge, const axis_group *group, int64_t *steps) {
    const layout_axis *axes = group->axes;
    int64_t offset = 0, index = 0;
    for (int i = 0; i < edge->count; i++) {
        edge->offsets[i] = offset;
        edge->indices[i] = index;
        for (int axis = 0; axis < group->rank; axis++) {
            offset += axes[axis].stride;
            index += axes[axis].weight;
            if (++steps[axis] < axes[axis].length)
                break;
            steps[axis] = 0;
            offset -= axes[axis].stride * axes[axis].length;
            index -= axes[axis].weight * axes[axis].length;
        }
    }
}

static void seek(tile_edge *edge, const axis_group *group, int64_t tile_index, int tile_length) {
    int64_t steps[REDUCE_MAX_RANK] = {0}, position = tile_index * tile_length;
    edge->count = (int)lesser(tile_length, group->count - position);
    edge->first_offset = edge->first_index = 0;
    for (int axis = 0; axis < group->rank; axis++) {
        steps[axis] = position % group->axes[axis].length;
        position /= group->axes[axis].length;
        edge->first_offset += steps[axis] * group->axes[axis].stride;
        edge->first_index += steps[axis] * group->axes[axis].weight;
    }
    bool straight = steps[0] + edge->count <= group->axes[0].length;
    if (straight && edge->count <= edge->straight_count)
        return;
    list_positions(edge, group, steps);
    edge->straight_count = straight ? edge->count : 0;
}

/* A ragged matrix lists its columns once, since all its tiles are straight. */
void tile_start(tile *view, const layout *matrix) {
    view->matrix = matrix;
    view->row_length = matrix->columns.count;
    view->rows.straight_count = view->columns.straight_count = 0;
    if (!matrix->cuts)
        return;
    view->rows.count = 1;
    view->rows.offsets[0] = view->rows.indices[0] = 0;
    if (matrix->columns.count > 0)
        seek(&view->columns, &matrix->columns, 0, matrix->tile_columns);
}

void tile_seek_rows(tile *view, int64_t row_tile) {
    const layout *matrix = view->matrix;
    if (matrix->cuts) {
        view->rows.first_index = row_tile;
        view->rows.first_offset = layout_locate(matrix, row_tile, 0);
        view->row_length = layout_row_length(matrix, row_tile);
        return;
    }
    seek(&view->rows, &matrix->rows, row_tile, matrix->tile_rows);
    view->rows.first_offset += matrix->offset;
}

void tile_seek_columns(tile *view, int64_t column_tile) {
    const layout *matrix = view->matrix;
    tile_edge *edge = &view->columns;
    if (!matrix->cuts) {
        seek(edge, &matrix->columns, column_tile, matrix->tile_columns);
        return;
    }
    edge->first_index = column_tile * matrix->tile_columns;
    edge->first_offset = edge->first_index * matrix->columns.axes[0].stride;
    edge->count = (int)lesser(matrix->tile_columns, view->row_length - edge->first_index);
}

#define INLINE static inline __attribute__((always_inline))

INLINE void move_one(char *line, int64_t offset, element_bits *bits, int bytes, bool storing) {
    if (storing)
        element_store(line, offset, bytes, *bits);
    else
        *bits = element_load(line, offset, bytes);
}

/* Inlined for each width and direction. */
INLINE void move_all(tile *view, char *storage, int bytes, bool storing) {
    bool down = view->matrix->rows_adjacent && view->rows.count >= 8;
    const tile_edge *outer = down ? &view->columns : &view->rows;
    const tile_edge *inner = down ? &view->rows : &view->columns;
    int outer_step = down ? 1 : view->columns.count, inner_step = down ? view->columns.count : 1;
    int count = inner->count;
    bool dense = !down && count >= 16 && inner->straight_count && inner->offsets[1] == 1;
    for (int i = 0; i < outer->count; i++) {
        char *line = storage + (edge_offset(outer, i) + inner->first_offset) * bytes;
        element_bits *bits = view->bits + i * outer_step;
        if (dense) {
            for (int j = 0; j < count; j++)
                move_one(line, j, &bits[j], bytes, storing);
            continue;
        }
        for (int j = 0; j < count; j++)
            move_one(line, inner->offsets[j], &bits[j * inner_step], bytes, storing);
    }
}

INLINE void move(tile *view, char *storage, bool storing) {
    switch (view->matrix->format->bytes) {
    case 1:
        move_all(view, storage, 1, storing);
        break;
    case 2:
        move_all(view, storage, 2, storing);
        break;
    case 4:
        move_all(view, storage, 4, storing);
        break;
    default:
        move_all(view, storage, 8, storing);
    }
}

void tile_load(tile *view, const void *storage) {
    move(view, (char *)storage, false);
}

void tile_store(tile *view, void *storage) {
    move(view, storage, true);
}

/* The last row that starts at or before `column` of the whole input. */
static int64_t row_at(const layout *matrix, int64_t column) {
    int64_t row = 0;
    for (int64_t beyond = matrix->rows.count; beyond - row > 1;) {
        int64_t middle = row + (beyond - row) / 2;
        *(matrix->cuts[middle] <= column ? &row : &beyond) = middle;
    }
    return row;
}

/* The tiles that start within one tile's length of the whole input. */
static void visit_ragged(tile *view, int64_t stretch, tile_visitor *visit, void *context) {
    const layout *matrix = view->matrix;
    const int64_t *cuts = matrix->cuts, width = matrix->tile_columns;
    int64_t begin = stretch * width, end = begin + width;
    for (int64_t row = row_at(matrix, begin); row < matrix->rows.count && cuts[row] < end; row++) {
        int64_t column_tile = cuts[row] < begin ? divide_up(begin - cuts[row], width) : 0;
        if (cuts[row] + column_tile * width >= cuts[row + 1])
            continue;
        tile_seek_rows(view, row);
        tile_seek_columns(view, column_tile);
        visit(view, context);
    }
}

void layout_visit(const layout *matrix, bool threaded, tile_visitor *visit, void *context) {
    int64_t across = layout_column_tiles(matrix, matrix->columns.count);
    int64_t tiles = matrix->cuts ? across : across * layout_row_tiles(matrix);
#pragma omp parallel if (threaded && tiles > TILES_PER_TASK)
    {
        tile view;
        tile_start(&view, matrix);
#pragma omp for schedule(monotonic : dynamic, TILES_PER_TASK)
        for (int64_t i = 0; i < tiles; i++) {
            if (matrix->cuts) {
                visit_ragged(&view, i, visit, context);
                continue;
            }
            tile_seek_rows(&view, i / across);
            tile_seek_columns(&view, i % across);
            visit(&view, context);
        }
    }
}
