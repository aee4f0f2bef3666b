/* One launch can show only one element of a row to matter to a maximum. So where rows are few, the
 * needle moves, which costs a launch and no new data set. */
#include "check/workbench.h"

#include "data/random.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum { END_ROUNDS = 2, NAN_ROUNDS = 3, LEAST_ROUNDS = SEAM_COUNT + 4 };

/* Places to try, the longest row of which to try every place, and the elements that all those
 * launches may read. */
typedef struct hunt_budget {
    int64_t places, whole_row, elements;
} hunt_budget;

/* Rows of one length share out the columns to try. Each ragged row tries all of its own. */
static int64_t sharers(const layout *matrix) {
    return matrix->cuts ? 1 : matrix->rows.count;
}

static int64_t rounds_for(const workbench *work) {
    hunt_budget budget = warp_device_supports(work->device, WARP_FEATURE_TIMING)
                             ? (hunt_budget){256, 2048, INT64_C(1) << 30}
                             : (hunt_budget){32, 32, INT64_C(1) << 21};
    const layout *matrix = &work->answers.matrix;
    int64_t length = layout_longest_row(matrix);
    int64_t wanted =
        divide_up(length <= budget.whole_row ? length : budget.places, sharers(matrix));
    return END_ROUNDS + lesser(wanted, greater(budget.elements / matrix->all.count, LEAST_ROUNDS));
}

/* After the ends: every column if there are few. Otherwise the seams; then pairs whose bits all
 * differ, so that no half of the lanes, warps or blocks goes untried; an even spread; and distances
 * from the end on every scale, where the loops over remainders work. */
static int64_t column_for(int64_t round, int64_t rounds, int64_t row, const layout *matrix,
                          uint64_t key) {
    int64_t length = layout_row_length(matrix, row);
    int64_t turn = (round - END_ROUNDS) * sharers(matrix) + row % sharers(matrix);
    if (round < END_ROUNDS || length < 2)
        return round == 0 ? length - 1 : 0;
    if ((rounds - END_ROUNDS) * sharers(matrix) >= length)
        return turn % length;
    if (turn < SEAM_COUNT)
        return seam_column(turn, length);
    uint64_t spread = key + (uint64_t)(turn / 4) * GOLDEN_STEP;
    int scale = 63 - __builtin_clzll((uint64_t)length);
    if (turn % 4 < 2)
        return (int64_t)((random_at(key, turn / 4) ^ -(uint64_t)(turn % 4)) >> (64 - scale));
    if (turn % 4 == 2)
        return random_below(spread, length);
    return length - (int64_t)exp2((double)spread * 0x1p-64 * scale);
}

typedef struct needles {
    const char *probe_name;
    goal wanted; /* GOAL_NONE: a NaN, which decides all float arithmetic */
    element_bits needle;
    int64_t columns[HUNT_MAX_ROWS];
    element_bits held[HUNT_MAX_ROWS]; /* what is not in the input just now */
} needles;

static warp_status swap_needles(workbench *work, needles *placed) {
    const layout *matrix = &work->answers.matrix;
    for (int64_t row = 0; row < matrix->rows.count; row++)
        if (layout_row_length(matrix, row) > 0)
            WARP_TRY(buffer_swap(&work->input, layout_locate(matrix, row, placed->columns[row]),
                                 &placed->held[row]));
    return WARP_OK;
}

static bool decides(const needles *placed, const question *asked) {
    bool takes_nan = is_float(asked->acc) && asked->op != REDUCE_COUNT_NONZERO;
    return asked->op != REDUCE_CUSTOM && goal_of(asked) == placed->wanted &&
           (placed->wanted != GOAL_NONE || takes_nan);
}

/* The needle beats all the rest, so the row's first output is that of the needle alone. */
static judgement judge_needles(const workbench *work, const subject *author,
                               const needles *placed) {
    const oracle *answers = &work->answers;
    const int64_t no_step = 0;
    exhibit shown = {.answers = answers, .author = author, .outputs = work->host_outputs};
    judgement total = judgement_empty();
    summary *alone = allocate((size_t)answers->row_width, sizeof *alone);
    for (int op = 0; op < answers->op_count; op++) {
        const question *asked = &answers->questions[op];
        for (int64_t row = 0; decides(placed, asked) && row < answers->matrix.rows.count; row++) {
            sample needle = {&placed->needle, layout_row_length(&answers->matrix, row) > 0,
                             placed->columns[row], &no_step};
            rule_for(asked)->summarise(asked, &needle, &alone[answers->starts[op]]);
            judge_rows(&shown, op, &(row_batch){row, &no_step, 1, alone}, 1, &total);
        }
    }
    free(alone);
    return total;
}

static warp_status try_needles(workbench *work, const needles *placed, entrant who) {
    bool is_nan = element_is_nan(work->input.format, placed->needle);
    if (!entrant_is_standing(who) || (is_nan && who.runner->ordinary_values_only))
        return WARP_OK;
    WARP_TRY(workbench_run(work, who, placed->probe_name));
    if (!entrant_is_standing(who))
        return WARP_OK;
    judgement total = judge_needles(work, who.runner, placed);
    if (total.wrong_count == 0)
        return entrant_hear(work, who, placed->probe_name, &total);
    const finding *wrong = &total.first_wrong;
    int64_t row = wrong->output / work->answers.questions[wrong->op_index].places;
    char *name = text_format("%s with %s at index %" PRId64, placed->probe_name,
                             is_nan ? "a NaN" : "one extreme", placed->columns[row]);
    warp_status status = entrant_hear(work, who, name, &total);
    free(name);
    return status;
}

static warp_status move_needles(workbench *work, needles *placed, uint64_t key, span rounds,
                                entrant_list field) {
    const layout *matrix = &work->answers.matrix;
    for (int64_t round = rounds.begin; round < rounds.end; round++) {
        for (int64_t row = 0; row < matrix->rows.count; row++) {
            placed->columns[row] = column_for(round, rounds.end, row, matrix, key);
            placed->held[row] = placed->needle;
        }
        WARP_TRY(swap_needles(work, placed));
        for (size_t i = 0; i < field.count; i++)
            WARP_TRY(try_needles(work, placed, field.items[i]));
        WARP_TRY(swap_needles(work, placed));
    }
    return WARP_OK;
}

warp_status hunt(workbench *work, const probe *design, const char *name, entrant_list field,
                 bool brief) {
    const element_format *format = work->input.format;
    if (design->thin && !brief) {
        needles nans = {name, GOAL_NONE, .needle = element_of_double(format, NAN)};
        int64_t rounds = divide_up(SEAM_COUNT, sharers(&work->answers.matrix));
        return move_needles(work, &nans, design->key, (span){END_ROUNDS, END_ROUNDS + rounds},
                            field);
    }
    if (design->hunted == GOAL_NONE)
        return WARP_OK;
    needles placed = {name, design->hunted, .needle = design->rows.recipes[0].needle};
    WARP_TRY(move_needles(work, &placed, design->key,
                          (span){0, brief ? END_ROUNDS : rounds_for(work)}, field));
    if (brief || !is_float(format) || design->hunted == GOAL_FALSE)
        return WARP_OK;
    placed.needle = element_of_double(format, NAN);
    return move_needles(work, &placed, design->key, (span){0, NAN_ROUNDS}, field);
}
