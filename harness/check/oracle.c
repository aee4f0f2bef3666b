#include "check/oracle.h"

#include "support/memory.h"

#include <stdlib.h>

enum {
    WANTED_TASKS = 64, /* with fewer tiles of rows than this, long rows are cut into slices */
    TILES_PER_TASK = 16,
    RAGGED_TILES_PER_TASK = 64,
    LONGEST_CHAIN = 32 /* merges in a row; longer ranges are halved */
};

/* Ops with the same one here have the same summaries. */
static reduce_op summary_kind(reduce_op op) {
    return op == REDUCE_ARGTOPK ? REDUCE_TOPK : op == REDUCE_STD ? REDUCE_VAR : op;
}

static void place_summaries(oracle *answers, int op) {
    const question *asked = &answers->questions[op];
    for (int earlier = 0; earlier < op; earlier++)
        if (summary_kind(answers->questions[earlier].op) == summary_kind(asked->op)) {
            answers->starts[op] = answers->starts[earlier];
            return;
        }
    answers->summarisers[op] = rule_for(asked);
    answers->starts[op] = answers->row_width;
    answers->row_width += asked->places;
}

oracle oracle_create(const bench_case *bench, size_t budget_bytes) {
    oracle answers = {.matrix = layout_of(bench), .op_count = bench->problem.op_count};
    for (int op = 0; op < answers.op_count; op++) {
        answers.questions[op] = question_of(bench, op, 0);
        place_summaries(&answers, op);
    }
    size_t row_bytes = (size_t)answers.row_width * sizeof(summary);
    size_t rows = (size_t)answers.matrix.rows.count;
    if (!answers.matrix.cuts &&
        ((double)rows * (double)row_bytes <= (double)budget_bytes || rows <= TILE_MAX_ROWS))
        answers.kept = allocate(rows + (size_t)answers.matrix.tile_rows, row_bytes);
    return answers;
}

void oracle_destroy(oracle *answers) {
    free(answers->kept);
}

/* A tile of rows has this many summaries. */
static size_t batch_length(const oracle *answers) {
    return (size_t)answers->row_width * (size_t)answers->matrix.tile_rows;
}

static summary *allocate_summaries(size_t count) {
    return or_exit(malloc(count * sizeof(summary)));
}

static void merge_batch(const oracle *answers, int rows, summary *into, const summary *other) {
    for (int op = 0; op < answers->op_count; op++) {
        const question *asked = &answers->questions[op];
        const rule *method = answers->summarisers[op];
        for (int row = 0; method && row < rows; row++) {
            int at = row * answers->row_width + answers->starts[op];
            method->merge(asked, &into[at], &other[at]);
        }
    }
}

static void extend_summary(const rule *method, const question *asked, const sample *part,
                           summary *into) {
    if (method->extend) {
        method->extend(asked, part, into);
        return;
    }
    summary next;
    method->summarise(asked, part, &next);
    method->merge(asked, into, &next);
}

static void summarise_tile(const oracle *answers, tile *view, int64_t column_tile, bool is_first,
                           summary *batch) {
    sample part = {0};
    if (view->row_length > 0) {
        tile_seek_columns(view, column_tile);
        tile_load(view, answers->storage);
        part =
            (sample){NULL, view->columns.count, view->columns.first_index, view->columns.indices};
    }
    for (int op = 0; op < answers->op_count; op++) {
        const question *asked = &answers->questions[op];
        const rule *method = answers->summarisers[op];
        for (int row = 0; method && row < view->rows.count; row++) {
            part.bits = view->bits + row * part.count;
            summary *into = &batch[row * answers->row_width + answers->starts[op]];
            if (is_first)
                method->summarise(asked, &part, into);
            else
                extend_summary(method, asked, &part, into);
        }
    }
}

/* Column tiles `begin` to `end` - 1 of the view's rows. */
static void summarise_range(const oracle *answers, tile *view, int64_t begin, int64_t end,
                            summary *batch) {
    if (end - begin <= LONGEST_CHAIN) {
        summarise_tile(answers, view, begin, true, batch);
        for (int64_t at = begin + 1; at < end; at++)
            summarise_tile(answers, view, at, false, batch);
        return;
    }
    int64_t middle = begin + (end - begin) / 2;
    summary *later = allocate_summaries(batch_length(answers));
    summarise_range(answers, view, begin, middle, batch);
    summarise_range(answers, view, middle, end, later);
    merge_batch(answers, view->rows.count, batch, later);
    free(later);
}

static int64_t tiles_across(const layout *matrix) {
    return layout_column_tiles(matrix, matrix->columns.count);
}

static bool worth_threads(const layout *matrix) {
    return layout_row_tiles(matrix) * greater(tiles_across(matrix), 1) > TILES_PER_TASK;
}

static summary *kept_batch(const oracle *answers, int64_t row_tile) {
    return answers->kept + (size_t)row_tile * batch_length(answers);
}

void oracle_read(oracle *answers, const void *storage) {
    answers->storage = storage;
    const layout *matrix = &answers->matrix;
    int64_t down = layout_row_tiles(matrix), across = tiles_across(matrix);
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

static void visit_even_rows(const oracle *answers, row_visitor *visit, void *context) {
    const layout *matrix = &answers->matrix;
    int64_t down = layout_row_tiles(matrix), across = tiles_across(matrix);
#pragma omp parallel if (answers->kept ? matrix->rows.count > TILE_ELEMENTS : worth_threads(matrix))
    {
        tile view;
        tile_start(&view, matrix);
        summary *fresh = allocate_summaries(batch_length(answers));
#pragma omp for schedule(dynamic, divide_up(TILES_PER_TASK, greater(across, 1)))
        for (int64_t row_tile = 0; row_tile < down; row_tile++) {
            tile_seek_rows(&view, row_tile);
            if (!answers->kept)
                summarise_range(answers, &view, 0, across, fresh);
            const summary *batch = answers->kept ? kept_batch(answers, row_tile) : fresh;
            visit(context,
                  &(row_batch){view.rows.first_index, view.rows.indices, view.rows.count, batch});
        }
        free(fresh);
    }
}

/* Column tiles `begin` to `end` - 1 of a long ragged row, which any idle threads share. */
static void summarise_in_tasks(const oracle *answers, int64_t row, int64_t begin, int64_t end,
                               summary *result) {
    if (end - begin <= RAGGED_TILES_PER_TASK) {
        tile *view = or_exit(malloc(sizeof *view));
        tile_start(view, &answers->matrix);
        tile_seek_rows(view, row);
        summarise_range(answers, view, begin, end, result);
        free(view);
        return;
    }
    int64_t middle = begin + (end - begin) / 2;
    summary *later = allocate_summaries(batch_length(answers));
#pragma omp task
    summarise_in_tasks(answers, row, middle, end, later);
    summarise_in_tasks(answers, row, begin, middle, result);
#pragma omp taskwait
    merge_batch(answers, 1, result, later);
    free(later);
}

static void summarise_ragged_row(const oracle *answers, tile *view, int64_t row, summary *result) {
    tile_seek_rows(view, row);
    int64_t across = layout_column_tiles(&answers->matrix, view->row_length);
    if (across > RAGGED_TILES_PER_TASK)
        summarise_in_tasks(answers, row, 0, across, result);
    else
        summarise_range(answers, view, 0, across, result);
}

static void visit_ragged_rows(const oracle *answers, row_visitor *visit, void *context) {
    const layout *matrix = &answers->matrix;
    int64_t rows = matrix->rows.count, steps[TILE_MAX_ROWS];
    int64_t batch_rows = greater(1, lesser(rows / WANTED_TASKS, TILE_MAX_ROWS));
    for (int i = 0; i < TILE_MAX_ROWS; i++)
        steps[i] = i;
#pragma omp parallel if (rows + matrix->columns.count > (int64_t)TILES_PER_TASK * TILE_ELEMENTS)
    {
        tile view;
        tile_start(&view, matrix);
        summary *fresh = allocate_summaries((size_t)batch_rows * batch_length(answers));
#pragma omp for schedule(dynamic)
        for (int64_t first = 0; first < rows; first += batch_rows) {
            row_batch batch = {first, steps, (int)lesser(batch_rows, rows - first), fresh};
            for (int i = 0; i < batch.count; i++)
                summarise_ragged_row(answers, &view, first + i, &fresh[i * answers->row_width]);
            visit(context, &batch);
        }
        free(fresh);
    }
}

void oracle_visit(const oracle *answers, row_visitor *visit, void *context) {
    (answers->matrix.cuts ? visit_ragged_rows : visit_even_rows)(answers, visit, context);
}
