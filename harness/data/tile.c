#include "data/layout.h"

enum { TILES_PER_TASK = 32 };

void tile_start(tile *view, const layout *matrix) {
    view->matrix = matrix;
    view->rows.straight_count = view->columns.straight_count = 0;
}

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

void tile_seek_rows(tile *view, int64_t row_tile) {
    seek(&view->rows, &view->matrix->rows, row_tile, view->matrix->tile_rows);
    view->rows.first_offset += view->matrix->offset;
}

void tile_seek_columns(tile *view, int64_t column_tile) {
    seek(&view->columns, &view->matrix->columns, column_tile, view->matrix->tile_columns);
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

void layout_visit(const layout *matrix, bool threaded, void (*visit)(tile *view, void *context),
                  void *context) {
    int64_t across = layout_column_tiles(matrix), tiles = across * layout_row_tiles(matrix);
#pragma omp parallel if (threaded && tiles > TILES_PER_TASK)
    {
        tile view;
        tile_start(&view, matrix);
#pragma omp for schedule(monotonic : dynamic, TILES_PER_TASK)
        for (int64_t i = 0; i < tiles; i++) {
            tile_seek_rows(&view, i / across);
            tile_seek_columns(&view, i % across);
            visit(&view, context);
        }
    }
}
