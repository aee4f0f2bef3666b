/* Every strategy at the planner's constants; then, from the best two, steepest coordinate descent.
 * A machine's speed drifts, so times are compared only within one field. */
#include "run/tune/search.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double step_speedup = 1.02;    /* needed to replace the best so far */
static const double winner_speedup = 1.03;  /* needed to replace `auto` */
static const double second_slowdown = 1.25; /* the most at which a second strategy is explored */

typedef struct candidate_list {
    candidate *items;
    size_t count;
} candidate_list;

typedef struct search {
    const search_terms *terms;
    candidate_list field; /* the best so far, then its challengers */
    candidate_list seen;  /* only `planned` is used */
    size_t tried_count;
    warp_status status;
    bool abandoned;
} search;

static void append(candidate_list *list, candidate one) {
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = one;
}

static void open_field(search *state, candidate holder) {
    free(state->field.items);
    state->field = (candidate_list){0};
    append(&state->field, holder);
}

static bool was_seen(const search *state, const choice *plan) {
    for (size_t i = 0; i < state->seen.count; i++) {
        const choice *seen = &state->seen.items[i].planned;
        if (strcmp(seen->strategy, plan->strategy) == 0 &&
            memcmp(seen->constants, plan->constants, sizeof seen->constants) == 0)
            return true;
    }
    return false;
}

/* `likely` is the plan that asking for `asked` should give. */
static void challenge(search *state, choice asked, choice likely) {
    bool affordable = state->tried_count + state->field.count <= state->terms->budget;
    if (!affordable || was_seen(state, &likely))
        return;
    append(&state->seen, (candidate){.planned = likely});
    append(&state->field, (candidate){.asked = asked});
}

static bool measure_field(search *state) {
    const search_terms *terms = state->terms;
    if (state->abandoned)
        return false;
    state->status = terms->measure(terms->context, state->field.items, state->field.count);
    state->abandoned = state->status != WARP_OK || isnan(state->field.items->time_ns.median);
    return !state->abandoned;
}

/* The fastest of the field but for one, or NULL. The holder keeps its place in a near tie. */
static const candidate *fastest_but(const search *state, const candidate *excluded) {
    const candidate *holder = state->field.items, *best = NULL;
    double best_ns = INFINITY;
    for (const candidate *one = holder; one < holder + state->field.count; one++) {
        double ns = one->time_ns.median / (one == holder ? step_speedup : 1);
        if (one != excluded && ns < best_ns) {
            best = one;
            best_ns = ns;
        }
    }
    return best;
}

/* Measures the challengers, if there are any. Gives NULL if nothing was learnt. */
static const candidate *hold_round(search *state) {
    if (state->field.count == 1 || !measure_field(state))
        return NULL;
    for (size_t i = 1; i < state->field.count; i++) {
        if (state->field.items[i].planned.strategy) {
            state->tried_count++;
            append(&state->seen, state->field.items[i]);
        }
    }
    return fastest_but(state, NULL);
}

/* Constants that no step has asked for stay the planner's, and so follow those that change. */
static void challenge_with_neighbours(search *state, const candidate *from) {
    const reduce_constant_info *constant;
    for (size_t i = 0; (constant = reduce_constant_at(i)); i++) {
        const int64_t now = from->planned.constants[i], steps[] = {now * 2, now / 2};
        for (size_t step = 0; now && step < COUNT_OF(steps); step++) {
            choice asked = from->asked, likely = from->planned;
            asked.strategy = likely.strategy;
            asked.constants[i] = likely.constants[i] = steps[step];
            if (steps[step] >= constant->lowest && steps[step] <= constant->highest)
                challenge(state, asked, likely);
        }
    }
}

static candidate descend(search *state, candidate best) {
    for (;;) {
        open_field(state, best);
        challenge_with_neighbours(state, &best);
        const candidate *next = hold_round(state);
        if (!next || next == state->field.items)
            return best;
        best = *next;
    }
}

static void challenge_with_strategies(search *state) {
    const reduce_strategy_info *ours;
    for (size_t i = 0; (ours = reduce_strategy_at(i)); i++) {
        const choice plain = {.strategy = ours->name};
        if (ours->needs_warps == state->terms->has_warps &&
            strcmp(ours->name, state->terms->untuned.strategy) != 0)
            challenge(state, plain, plain);
    }
}

static candidate explore(search *state, candidate untuned) {
    open_field(state, untuned);
    challenge_with_strategies(state);
    const candidate *first = hold_round(state);
    const candidate *second = first ? fastest_but(state, first) : NULL;
    if (!second || second->time_ns.median > second_slowdown * first->time_ns.median)
        return descend(state, first ? *first : untuned);

    candidate rival = *second, best = descend(state, *first);
    rival = descend(state, rival);
    open_field(state, best);
    append(&state->field, rival);
    return measure_field(state) ? *fastest_but(state, NULL) : best;
}

/* The best of many noisy times flatters its owner, so only fresh ones decide. */
static search_outcome confirm(search *state, candidate untuned, candidate best) {
    open_field(state, untuned);
    if (strcmp(best.asked.strategy, untuned.asked.strategy) != 0)
        append(&state->field, best);
    search_outcome outcome = {.tried_count = state->tried_count, .speedup = 1};
    outcome.finished = measure_field(state);
    if (!outcome.finished || state->field.count == 1)
        return outcome;
    median_estimate before = state->field.items[0].time_ns, after = state->field.items[1].time_ns;
    if (after.high < before.low && before.median >= winner_speedup * after.median) {
        outcome.place = 1;
        outcome.speedup = before.median / after.median;
    }
    return outcome;
}

warp_status search_run(const search_terms *terms, search_outcome *outcome) {
    const candidate untuned = {.asked.strategy = "auto", .planned = terms->untuned};
    search state = {.terms = terms};
    append(&state.seen, untuned);
    *outcome = confirm(&state, untuned, explore(&state, untuned));
    free(state.seen.items);
    free(state.field.items);
    return state.status;
}
