#include "data/pattern.h"

typedef struct writer {
    pattern *fill;
    const void *settings;
    void *storage;
} writer;

static void write_tile(tile *view, void *context) {
    const writer *job = context;
    row_part part = {.format = view->matrix->format,
                     .row_count = view->matrix->rows.count,
                     .row_length = view->row_length,
                     .columns = &view->columns};
    for (int row = 0; row < view->rows.count; row++) {
        part.row = edge_index(&view->rows, row);
        part.row_offset = edge_offset(&view->rows, row);
        job->fill(job->settings, &part, view->bits + row * view->columns.count);
    }
    tile_store(view, job->storage);
}

void pattern_write(const bench_case *bench, pattern *fill, const void *settings, void *storage) {
    layout matrix = layout_without_repeats(bench);
    /* Where positions share elements the last write wins, so the order must be fixed. */
    layout_visit(&matrix, !matrix.overlaps, write_tile, &(writer){fill, settings, storage});
}
