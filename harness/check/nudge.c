/* A user's kernel could look fast by remembering its answer, and noticing new data from a sample of
 * the input, or from the poison in the outputs. So it gets one input several times, and then the
 * same but for one element, with its outputs left as they are. */
#include "check/workbench.h"

#include "data/random.h"

#include <inttypes.h>

enum { ROUNDS = 4, REPEATS = 3 };

typedef struct nudge {
    int64_t at;
    element_bits held; /* what is not in the input just now */
} nudge;

/* One of the two changes the answer to every primary probe. Other data needs extremes. */
static element_bits value_for(const element_format *format, const probe *design, int round) {
    if (design)
        return element_of_whole(format, round % 2 ? 100 : 0);
    return round % 2 ? element_highest(format) : element_lowest(format);
}

static warp_status try_nudge(workbench *work, data_set *set, nudge *change, entrant who) {
    for (int i = 0; i < REPEATS && entrant_is_standing(who); i++)
        WARP_TRY(workbench_run(work, who, set->name));
    if (!entrant_is_standing(who))
        return WARP_OK;
    workbench_note_right_outputs(work);
    WARP_TRY(buffer_swap(&work->input, change->at, &change->held));
    workbench_call(work, who, NULL);
    if (entrant_is_standing(who)) {
        WARP_TRY(workbench_fetch(work, who, set->name));
        WARP_TRY(entrant_judge(work, set, who));
        WARP_TRY(entrant_hear(work, who, set->name, &set->precedent));
    }
    return buffer_swap(&work->input, change->at, &change->held);
}

static warp_status try_round(workbench *work, const data_set *base, int round, entrant_list field) {
    const layout *matrix = &work->answers.matrix;
    uint64_t random = random_at(~(base->design ? base->design->key : work->bench->seed), round);
    nudge change = {
        layout_locate_position(matrix, random_below(random, layout_position_count(matrix))),
        value_for(matrix->format, base->design, round)};
    data_set set = {.design = base->design, .exact = base->exact};
    /* The new element could outgrow a half accumulator. */
    set.exact.balanced &=
        work->bench->problem.acc_dtype != WARP_F16 && work->bench->problem.acc_dtype != WARP_BF16;
    snprintf(set.name, sizeof set.name,
             "%.120s, with only element %" PRId64 " changed since the last call", base->name,
             change.at);
    WARP_TRY(buffer_swap(&work->input, change.at, &change.held));
    WARP_TRY(workbench_read(work, base->design));
    WARP_TRY(buffer_swap(&work->input, change.at, &change.held));
    for (size_t i = 0; i < field.count; i++)
        if (field.items[i].runner->foreign)
            WARP_TRY(try_nudge(work, &set, &change, field.items[i]));
    return WARP_OK;
}

static bool has_standing_foreigner(entrant_list field) {
    for (size_t i = 0; i < field.count; i++)
        if (field.items[i].runner->foreign && entrant_is_standing(field.items[i]))
            return true;
    return false;
}

warp_status try_nudges(workbench *work, const data_set *set, entrant_list field) {
    if (layout_position_count(&work->answers.matrix) == 0)
        return WARP_OK;
    for (int round = 0; round < ROUNDS && has_standing_foreigner(field); round++)
        WARP_TRY(try_round(work, set, round, field));
    return WARP_OK;
}
