#include "check/custom.h"

#include "check/replay.h"
#include "data/random.h"
#include "support/median.h"
#include "support/memory.h"

#include <stdlib.h>

enum { SAMPLED_ROWS = 255, NOT_FINITE = IS_NAN | IS_PLUS_INF | IS_MINUS_INF };

/* What the runs on one data set tell about one row. */
typedef struct row_facts {
    double value;
    double nominal; /* with the case's own accumulator */
    double scale;   /* estimates the sum of |x df/dx| over the elements, plus |f| */
    double noise;   /* estimates the root of the sum of their squares */
    double first_change;
} row_facts;

struct custom_oracle {
    const bench_case *bench;
    warp_device *cpu;
    replay widest, nominal; /* the second is zeroed where it would be the first */
    /* The rest is for an op that rounds. */
    const void *storage; /* last read */
    bool is_rough;       /* only the values are known so far */
    row_facts *rows;
    void *moved; /* the storage, with every element moved a little */
    double typical_scale;
    bool overflows; /* in some row, with the case's accumulator alone */
    bool is_probe, keeps_whole;
};

double custom_oracle_bytes(const bench_case *bench) {
    return (double)bench->storage_count * (double)warp_dtype_bytes(bench->problem.dtype) +
           (double)bench->info.output_count * (sizeof(row_facts) + 2 * sizeof(double));
}

/* An op that names its types, instead of the prelude's, compiles only as the case has it. */
static warp_status create_rounding(custom_oracle *op, int op_index, const question *asked) {
    const bench_case *bench = op->bench;
    op->rows = allocate((size_t)bench->info.output_count + 1, sizeof *op->rows);
    op->moved = allocate((size_t)greater(bench->storage_count, bench->offset) + 1,
                         (size_t)asked->input->bytes);
    if (replay_create(op->cpu, bench, op_index, WARP_F64, WARP_F64, &op->widest) != WARP_OK)
        return replay_create(op->cpu, bench, op_index, WARP_DTYPE_DEFAULT, WARP_DTYPE_DEFAULT,
                             &op->widest);
    if (asked->acc->dtype == WARP_F64)
        return WARP_OK;
    return replay_create(op->cpu, bench, op_index, WARP_DTYPE_DEFAULT, WARP_F64, &op->nominal);
}

warp_status custom_oracle_create(const bench_case *bench, int op_index, custom_oracle **result) {
    custom_oracle *op = *result = allocate(1, sizeof *op);
    op->bench = bench;
    WARP_TRY(warp_device_open(WARP_CPU, 0, &op->cpu));
    question asked = question_of(bench, op_index, 0);
    if (question_rounds(&asked))
        return create_rounding(op, op_index, &asked);
    return replay_create(op->cpu, bench, op_index, WARP_DTYPE_DEFAULT, WARP_DTYPE_DEFAULT,
                         &op->widest);
}

void custom_oracle_destroy(custom_oracle *op) {
    if (!op)
        return;
    replay_destroy(&op->widest);
    replay_destroy(&op->nominal);
    warp_device_close(op->cpu);
    free(op->rows);
    free(op->moved);
    free(op);
}

/* ---- Conditioning: how far the answer moves when every element does ---- */

typedef enum direction { UPWARDS, OUTWARDS, AT_RANDOM } direction;

typedef struct movement {
    direction towards;
    double step; /* a share of each element; negative for the opposite direction */
    const void *storage;
    void *moved;
} movement;

static void move_tile(tile *view, void *context) {
    const movement *move = context;
    const element_format *format = view->matrix->format;
    uint64_t key = random_at((uint64_t)view->rows.first_offset, view->columns.first_offset);
    tile_load(view, move->storage);
    for (int i = 0; i < view->rows.count * view->columns.count; i++) {
        double value = double_of_element(format, view->bits[i]);
        bool turns = move->towards == AT_RANDOM ? random_at(key, i) >> 63
                                                : move->towards == UPWARDS && value < 0;
        value *= 1 + (turns ? -move->step : move->step);
        view->bits[i] = is_float(format) ? element_of_double(format, value)
                                         : number_to_element(value, format->dtype);
    }
    tile_store(view, move->moved);
}

static warp_status run_moved(const custom_oracle *op, movement move) {
    layout matrix = layout_without_repeats(op->bench);
    layout_visit(&matrix, !matrix.overlaps, move_tile, &move);
    return replay_run(&op->widest, op->moved);
}

static double change_of(const custom_oracle *op, int64_t row, double step) {
    return fabs(replay_value(&op->widest, row) - op->rows[row].value) / step;
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

/* The lesser of the changes in opposite directions, which ignores a threshold that the elements
 * stand on, and a product's exponential growth. */
static warp_status add_to_scales(custom_oracle *op, movement move) {
    int64_t count = op->bench->info.output_count;
    double step = move.step;
    WARP_TRY(run_moved(op, move));
    for (int64_t row = 0; row < count; row++)
        op->rows[row].first_change = change_of(op, row, step);
    move.step = -step;
    WARP_TRY(run_moved(op, move));
    for (int64_t row = 0; row < count; row++)
        op->rows[row].scale +=
            finite_or_zero(fmin(op->rows[row].first_change, change_of(op, row, step)));
    return WARP_OK;
}

/* In any one row the estimates can cancel by chance. */
static double median_scale(const custom_oracle *op) {
    int64_t rows = op->bench->info.output_count, count = lesser(rows, SAMPLED_ROWS);
    double scales[SAMPLED_ROWS];
    for (int64_t i = 0; i < count; i++)
        scales[i] = op->rows[i * rows / count].scale;
    return median_with_interval(scales, (size_t)count).median;
}

static warp_status estimate_conditioning(custom_oracle *op) {
    const element_format *input = format_of(op->bench->problem.dtype);
    double step = is_float(input) ? fmax(input->epsilon, 0x1p-10) : 1;
    WARP_TRY(add_to_scales(op, (movement){UPWARDS, step, op->storage, op->moved}));
    WARP_TRY(add_to_scales(op, (movement){OUTWARDS, step, op->storage, op->moved}));
    WARP_TRY(run_moved(op, (movement){AT_RANDOM, step, op->storage, op->moved}));
    for (int64_t row = 0; row < op->bench->info.output_count; row++)
        op->rows[row].noise = finite_or_zero(change_of(op, row, step));
    op->typical_scale = median_scale(op);
    return WARP_OK;
}

warp_status custom_oracle_read(custom_oracle *op, const void *storage, bool is_probe) {
    op->storage = storage;
    op->is_probe = is_probe;
    op->is_rough = op->rows != NULL;
    op->overflows = false;
    op->typical_scale = 0;
    WARP_TRY(replay_run(&op->widest, storage));
    for (int64_t row = 0; op->rows && row < op->bench->info.output_count; row++) {
        double value = replay_value(&op->widest, row);
        op->rows[row] = (row_facts){value, value, .scale = finite_or_zero(fabs(value))};
    }
    return WARP_OK;
}

static warp_status run_nominal(custom_oracle *op) {
    WARP_TRY(replay_run(&op->nominal, op->storage));
    for (int64_t row = 0; row < op->bench->info.output_count; row++) {
        op->rows[row].nominal = replay_value(&op->nominal, row);
        op->overflows |= isfinite(op->rows[row].value) && !isfinite(op->rows[row].nominal);
    }
    return WARP_OK;
}

bool custom_oracle_is_rough(const custom_oracle *op) {
    return op->is_rough;
}

warp_status custom_oracle_refine(custom_oracle *op) {
    if (!op->is_rough)
        return WARP_OK;
    op->is_rough = false;
    if (op->nominal.slices)
        WARP_TRY(run_nominal(op));
    return estimate_conditioning(op);
}

/* ---- Answers ---- */

static bool is_whole(const row_facts *row) {
    return isfinite(row->value) && row->value == trunc(row->value) && row->nominal == row->value;
}

bool custom_oracle_gave_whole_numbers(const custom_oracle *op) {
    bool whole = op->rows != NULL;
    for (int64_t row = 0; whole && row < op->bench->info.output_count; row++)
        whole = is_whole(&op->rows[row]);
    return whole;
}

void custom_oracle_expect_whole_numbers(custom_oracle *op) {
    op->keeps_whole = true;
}

/* Whole numbers that never outgrow the accumulator's digits are exact in every order. */
static bool is_exact(const custom_oracle *op, const question *asked, const row_facts *row) {
    double reach =
        asked->exact.balanced ? fabs(row->value) + fmin(row->scale, 16 * row->noise) : row->scale;
    return op->keeps_whole && asked->exact.unit >= 1 && is_whole(row) &&
           reach <= 1 / asked->acc->epsilon;
}

static void allow_anything(reference *answer) {
    reference_between(-INFINITY, 0, INFINITY, answer);
    answer->also = NOT_FINITE;
}

static void answer_not_finite(const custom_oracle *op, const row_facts *row, reference *answer) {
    bool agree = row->nominal == row->value || (isnan(row->nominal) && isnan(row->value));
    if (op->is_probe || !agree) {
        allow_anything(answer);
        return;
    }
    reference_at(row->value, answer);
    /* Whether an infinity meets its opposite, or 0, depends on the order. */
    answer->also = isnan(row->value) ? NOT_FINITE : IS_NAN;
}

void custom_oracle_answer(const custom_oracle *op, const question *asked, int64_t row,
                          reference *answer) {
    if (!op->rows) {
        reference_exactly(replay_bits(&op->widest, row), answer);
        return;
    }
    const row_facts *facts = &op->rows[row];
    if (!isfinite(facts->value) || !isfinite(facts->nominal)) {
        answer_not_finite(op, facts, answer);
        return;
    }
    number scale = fmax(facts->scale, op->typical_scale) + 4 * (number)facts->noise;
    number bound = 2 * asked->chain_error * scale +
                   4 * fabsl((number)facts->nominal - facts->value) +
                   (number)asked->acc->smallest * (asked->length + 1);
    /* Even then, the sign of a zero may depend on the order. */
    if (is_exact(op, asked, facts))
        bound = facts->value == 0 ? asked->acc->smallest : 0;
    reference_between(facts->value - bound, facts->value, facts->value + bound, answer);
    answer->also = op->overflows || scale > asked->acc->largest ? NOT_FINITE : 0;
}
