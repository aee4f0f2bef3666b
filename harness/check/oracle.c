#include "check/oracle.h"

#include "support/memory.h"

#include <stdlib.h>

enum {
    WANTED_TASKS = 64, /* with fewer tiles of rows than this, long rows are cut into slices */
    TILES_PER_TASK = 16,
    LONGEST_CHAIN = 32 /* merges in a row; longer ranges are halved */
};

oracle oracle_create(const bench_case *bench, size_t budget_bytes) {
    oracle answers = {.matrix = layout_of(bench), .op_count = bench->problem.op_count};
    for (int op = 0; op < answers.op_count; op++)
        answers.questions[op] = question_of(bench, op, 0);
    size_t row_bytes = (size_t)answers.op_count * sizeof(summary);
    size_t rows = (size_t)answers.matrix.rows.count;
    if (rows <= budget_bytes / row_bytes || rows <= TILE_MAX_ROWS)
        answers.kept = allocate(rows + (size_t)answers.matrix.tile_rows, row_bytes);
    return answers;
}

void oracle_destroy(oracle *answers) {
    free(answers->kept);
}

/* A tile of rows has this many summaries: tile_rows for the first op, then for the next... */
static size_t batch_length(const oracle *answers) {
    return (size_t)answers->op_count * (size_t)answers->matrix.tile_rows;
}

static void merge_batch(const oracle *answers, int rows, summary *into, const summary *other) {
    for (int op = 0; op < answers->op_count; op++) {
        const question *asked = &answers->questions[op];
        const rule *method = rule_for(asked);
        for (int at = op * answers->matrix.tile_rows, end = at + rows; at < end; at++)
            method->merge(asked, &into[at], &other[at]);
    }
}

static void summarise_tile(const oracle *answers, tile *view, int64_t column_tile, summary *batch) {
    sample part = {0};
    if (answers->matrix.columns.count > 0) {
        tile_seek_columns(view, column_tile);
        tile_load(view, answers->storage);
        part =
            (sample){NULL, view->columns.count, view->columns.first_index, view->columns.indices};
    }
    for (int op = 0; op < answers->op_count; op++) {
        const question *asked = &answers->questions[op];
        const rule *method = rule_for(asked);
        for (int row = 0; row < view->rows.count; row++) {
            part.bits = view->bits + row * part.count;
            method->summarise(asked, &part, &batch[op * answers->matrix.tile_rows + row]);
        }
    }
}

/* Column tiles `begin` to `end` - 1 of the view's rows. */
static void summarise_range(const oracle *answers, tile *view, int64_t begin, int64_t end,
                            summary *batch) {
    if (end - begin <= 1) {
        summarise_tile(answers, view, begin, batch);
        return;
    }
    int64_t step = end - begin > LONGEST_CHAIN ? divide_up(end - begin, 2) : 1;
    summary *next = or_exit(malloc(batch_length(answers) * sizeof *next));
    summarise_range(answers, view, begin, begin + step, batch);
    for (int64_t at = begin + step; at < end; at += step) {
        summarise_range(answers, view, at, lesser(at + step, end), next);
        merge_batch(answers, view->rows.count, batch, next);
    }
    free(next);
}

static bool worth_threads(const layout *matrix) {
    return layout_row_tiles(matrix) * greater(layout_column_tiles(matrix), 1) > TILES_PER_TASK;
}

static summary *kept_batch(const oracle *answers, int64_t row_tile) {
    return answers->kept + (size_t)row_tile * batch_length(answers);
}

void oracle_read(oracle *answers, const void *storage) {
    answers->storage = storage;
    const layout *matrix = &answers->matrix;
    int64_t down = layout_row_tiles(matrix), across = layout_column_tiles(matrix);
    if (!answers->kept || down == 0)
        return;
    int64_t slices = greater(1, lesser(WANTED_TASKS / down, across / TILES_PER_TASK));
    size_t length = batch_length(answers);
    summary *later = allocate((size_t)(down * (slices - 1)) * length + 1, sizeof *later);
#pragma omp parallel if (worth_threads(matrix))
    {
        tile view;
        tile_start(&view, matrix);
#pragma omp for schedule(dynamic)
        for (int64_t task = 0; task < down * slices; task++) {
            int64_t slice = task / down;
            tile_seek_rows(&view, task % down);
            summarise_range(answers, &view, across * slice / slices, across * (slice + 1) / slices,
                            slice ? later + (size_t)(task - down) * length
                                  : kept_batch(answers, task));
        }
    }
    for (int64_t task = down; task < down * slices; task++) {
        int64_t rows =
            lesser(matrix->tile_rows, matrix->rows.count - task % down * matrix->tile_rows);
        merge_batch(answers, (int)rows, kept_batch(answers, task % down),
                    later + (size_t)(task - down) * length);
    }
    free(later);
}

void oracle_visit(const oracle *answers, row_visitor *visit, void *context) {
    const layout *matrix = &answers->matrix;
    int64_t down = layout_row_tiles(matrix), across = layout_column_tiles(matrix);
#pragma omp parallel if (answers->kept ? matrix->rows.count > TILE_ELEMENTS : worth_threads(matrix))
    {
        tile view;
        tile_start(&view, matrix);
        summary *fresh = or_exit(malloc(batch_length(answers) * sizeof *fresh));
#pragma omp for schedule(dynamic, divide_up(TILES_PER_TASK, greater(across, 1)))
        for (int64_t row_tile = 0; row_tile < down; row_tile++) {
            tile_seek_rows(&view, row_tile);
            if (!answers->kept)
                summarise_range(answers, &view, 0, across, fresh);
            const summary *batch = answers->kept ? kept_batch(answers, row_tile) : fresh;
            for (int op = 0; op < answers->op_count; op++)
                visit(context, op, &view.rows, batch + op * matrix->tile_rows);
        }
        free(fresh);
    }
}
