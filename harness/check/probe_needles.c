/* Probes for the ops that one element decides. The rest of the row, the haystack, lies beyond 0
 * from the needle's side, so that a wrong identity or an idle lane's 0 beats both. */
#include "check/probe.h"

goal goal_of(const question *asked) {
    bool truths = asked->acc->kind == WARP_KIND_BOOL;
    switch (asked->op) {
    case REDUCE_MIN:
    case REDUCE_ARGMIN:
        return GOAL_LOW;
    case REDUCE_MAX:
    case REDUCE_ARGMAX:
    case REDUCE_TOPK:
    case REDUCE_ARGTOPK:
        return GOAL_HIGH;
    case REDUCE_ABSMAX:
        return GOAL_LARGE;
    case REDUCE_ANY:
        return GOAL_TRUE;
    case REDUCE_ALL:
        return GOAL_FALSE;
    case REDUCE_PROD:
        return truths || asked->input->kind == WARP_KIND_BOOL ? GOAL_FALSE : GOAL_NONE;
    case REDUCE_SUM:
    case REDUCE_SUMSQ:
    case REDUCE_L1:
        return truths ? GOAL_TRUE : GOAL_NONE;
    default:
        return GOAL_NONE;
    }
}

/* Small whole numbers, which stay apart in any result type. */
static recipe haystack_for(goal wanted, const element_format *format) {
    recipe row = {.name = wanted == GOAL_HIGH && format->sign ? "all negative" : "haystack"};
    bool rises = wanted != GOAL_LOW && wanted != GOAL_FALSE;
    if (format->kind == WARP_KIND_BOOL) {
        palette_of_one(row.palette, !rises);
        row.needle = rises;
    } else if (wanted == GOAL_TRUE) {
        /* A truth test that first narrows or truncates the element loses this needle. */
        row.needle = is_float(format) ? element_of_double(format, 0.25) : format->mask / 2 + 1;
    } else if (wanted == GOAL_HIGH && format->sign) {
        palette_of_range(row.palette, format, -41, -10, 1);
        row.needle = element_of_whole(format, -3);
    } else {
        int64_t high = wanted == GOAL_LARGE && format->sign ? -60 : 60;
        palette_of_range(row.palette, format, 10, 41, wanted == GOAL_FALSE ? 1.0 / 64 : 1);
        row.needle = element_of_whole(format, rises ? high : wanted == GOAL_LOW ? 3 : 0);
        if (wanted == GOAL_LARGE || wanted == GOAL_FALSE)
            palette_mix_signs(row.palette, format);
    }
    return row;
}

/* The needle is the very next value after the haystack's best, so comparing in a narrower type
 * confuses them. Unsigned haystacks straddle the top bit. */
static recipe ties_for(goal wanted, const element_format *format) {
    recipe row = haystack_for(wanted, format);
    row.name = "ties";
    row.place = NEEDLE_ONWARDS;
    if (format->kind == WARP_KIND_BOOL)
        return row;
    uint64_t away = wanted == GOAL_LOW ? 1 : -UINT64_C(1);
    if (format->kind == WARP_KIND_SIGNED)
        row.needle = format->sign / 2 + 5;
    else if (format->kind == WARP_KIND_UNSIGNED)
        row.needle = format->mask / 2 - 8 * away;
    else
        row.needle = element_of_double(format, 1.2);
    for (uint64_t i = 0; i < PALETTE_SIZE; i++)
        row.palette[i] = row.needle + (i + 1) * away;
    return row;
}

static void add_rows(probe_plan *plan, recipe row, probe item) {
    item.rows = (menu){.recipes = {row}, .count = 1};
    item.padding = row.needle;
    probe_add_menu(plan, item);
}

/* Every other row is all needles, which spoil a neighbour that takes in one of them. */
static void add_loud_neighbours(probe_plan *plan, recipe quiet) {
    recipe loud = quiet;
    palette_of_one(loud.palette, quiet.needle);
    for (int first = 0; first < 2; first++)
        probe_add(plan, (probe){"extremes in every other row", fill_menu, .padding = quiet.needle,
                                .rows = {{quiet, loud}, 2, first}});
}

void add_needle_probes(probe_plan *plan, const question *asked) {
    static const char *const names[] = {[NEEDLE_FIRST] = "an extreme at the start",
                                        [NEEDLE_LAST] = "an extreme at the end",
                                        [NEEDLE_ANYWHERE] = "an extreme anywhere"};
    goal wanted = goal_of(asked);
    recipe row = haystack_for(wanted, asked->input);
    bool hunts = plan->can_hunt;
    add_rows(plan, row, (probe){.primary = true, .hunted = hunts ? wanted : GOAL_NONE});
    if (plan->matrix.cuts)
        add_loud_neighbours(plan, row);
    for (row.place = NEEDLE_FIRST; !hunts && row.place <= NEEDLE_ANYWHERE; row.place++) {
        row.name = names[row.place];
        add_rows(plan, row, (probe){.primary = row.place == NEEDLE_ANYWHERE});
    }
    if (wanted != GOAL_TRUE && wanted != GOAL_FALSE)
        add_rows(plan, ties_for(wanted, asked->input), (probe){0});
}
