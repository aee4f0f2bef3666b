/* Judges matched rows: first whether they ran, then their answers, their costs and their speed. */
#include "results/compare/comparison.h"

#include "results/labels.h"
#include "support/memory.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORD(id, word, code) word,
#define CODE(id, word, code) code,
const char *const finding_words[] = {FINDINGS(WORD)};
const exit_code finding_codes[] = {FINDINGS(CODE)};

void pairing_set(pairing *pair, finding found, char *note) {
    free(pair->note);
    pair->found = found;
    pair->note = note;
}

exit_code pairing_exit_code(const pairing *pair) {
    return pair->excused ? EXIT_RIGHT : finding_codes[pair->found];
}

static bool ran(const result_row *row) {
    return row && row->status != ROW_SKIP;
}

static bool has_status(const result_row *row, row_status status) {
    return row && row->status == status;
}

bool pairing_both_ran(const pairing *pair) {
    return ran(pair->a) && ran(pair->b);
}

static void blame(pairing *pair, finding found, const result_row *row) {
    pairing_set(pair, found,
                text_format("%s: %s", row == pair->b ? "B" : "A",
                            *row->reason ? row->reason : row_status_names[row->status]));
    pair->excused = row->peer;
}

static void blame_broken(pairing *pair, const result_row *row) {
    bool used_to_pass = row == pair->b && has_status(pair->a, ROW_PASS);
    blame(pair,
          row->status == ROW_FAIL ? FOUND_WRONG
          : used_to_pass          ? FOUND_STOPPED
                                  : FOUND_ERROR,
          row);
}

/* 0 unless the row failed or ended in error; the higher, the more it matters. */
static int gravity(const result_row *row) {
    if (!ran(row) || row->status == ROW_PASS)
        return 0;
    return (row->peer ? 1 : 3) + (row->status == ROW_FAIL);
}

/* For a pairing in which some row is absent or did not pass. A baseline's own fault must not keep
 * the mend from passing a gate. */
static void judge_statuses(pairing *pair, bool gating) {
    const result_row *a = pair->a, *b = pair->b;
    int a_gravity = gating ? 0 : gravity(a);
    bool lost = ran(a) && !ran(b) && pair->owed && !a->peer;
    if (gravity(b) && gravity(b) >= a_gravity)
        blame_broken(pair, b);
    else if (lost && !b)
        pairing_set(pair, FOUND_MISSING, text_copy("B has no such row"));
    else if (lost)
        blame(pair, FOUND_STOPPED, b);
    else if (a_gravity)
        blame_broken(pair, a);
    else if (has_status(b, ROW_SKIP) || has_status(a, ROW_SKIP))
        blame(pair, FOUND_SKIPPED, has_status(b, ROW_SKIP) ? b : a);
    else if (a && b)
        blame(pair, FOUND_FIXED, a);
    else
        pairing_set(pair, a ? FOUND_ONLY_A : FOUND_ONLY_B, NULL);
}

static bool hashes_differ(const char *a, const char *b) {
    return *a && *b && strcmp(a, b) != 0;
}

/* NULL if they agree. */
static char *disagreement(const result_row *a, const result_row *b) {
    if (hashes_differ(a->input_hash, b->input_hash))
        return text_format("the inputs differ: hash %s against %s", a->input_hash, b->input_hash);
    if (row_is_reproducible(a) && hashes_differ(a->output_hash, b->output_hash))
        return text_format("reproducible outputs differ: hash %s against %s", a->output_hash,
                           b->output_hash);
    return NULL;
}

/* These are counts, with no noise, so any change for the worse is one. NULL if there is none. */
static char *added_cost(const result_row *a, const result_row *b) {
    const struct {
        const char *what;
        double a, b;
        bool worse;
    } costs[] = {{"bytes spilled", a->spill_bytes, b->spill_bytes, b->spill_bytes > a->spill_bytes},
                 {"occupancy", a->occupancy, b->occupancy, b->occupancy < a->occupancy},
                 {"bytes of memory traffic", a->bytes_moved, b->bytes_moved,
                  b->bytes_moved > a->bytes_moved}};
    char *note = NULL;
    for (size_t i = 0; i < COUNT_OF(costs); i++)
        if (costs[i].worse)
            text_append(&note, "; ", "%s: %s, was %s", costs[i].what, format_exact(costs[i].b).text,
                        format_exact(costs[i].a).text);
    return note;
}

/* The two medians are independent, so their relative margins add in squares. */
static median_estimate ratio_with_interval(median_estimate a, median_estimate b) {
    double ratio = a.median / b.median;
    return (median_estimate){
        .median = ratio,
        .low = ratio * exp(-hypot(log(a.median / a.low), log(b.high / b.median))),
        .high = ratio * exp(hypot(log(a.high / a.median), log(b.median / b.low)))};
}

static void judge_speed(pairing *pair, double threshold) {
    if (pair->speedup.high * (1 + threshold) < 1)
        pairing_set(pair, FOUND_SLOWER, NULL);
    else if (pair->speedup.low > 1 + threshold)
        pairing_set(pair, FOUND_FASTER, NULL);
    else if (row_is_timed(pair->a) != row_is_timed(pair->b))
        pairing_set(pair, FOUND_SAME,
                    text_format("%s was not timed", row_is_timed(pair->a) ? "B" : "A"));
}

static void judge_passes(pairing *pair, comparison_rules rules) {
    const result_row *a = pair->a, *b = pair->b;
    char *note = disagreement(a, b);
    if (note) {
        pairing_set(pair, FOUND_DISAGREE, note);
        pair->excused = a->peer || b->peer;
        return;
    }
    bool same_device = strcmp(a->kind, b->kind) == 0;
    pair->found = FOUND_SAME;
    pair->excused = b->peer || !(same_device || rules.gating);
    pair->speedup = ratio_with_interval(a->time_ns, b->time_ns);
    note = same_device ? added_cost(a, b) : NULL;
    if (note)
        pairing_set(pair, FOUND_COSTLIER, note);
    else if (!rules.gating)
        judge_speed(pair, rules.threshold);
    else if (!same_device)
        pairing_set(pair, FOUND_ELSEWHERE, text_format("the baseline ran on %s", a->kind));
}

comparison compare_results(const result_set *a, const result_set *b, comparison_rules rules) {
    comparison outcome = {.a = a, .b = b, .rules = rules};
    match_rows(&outcome);
    for (pairing *pair = outcome.pairs; pair < outcome.pairs + outcome.count; pair++) {
        pair->a_ns = pair->a ? pair->a->time_ns.median : NAN;
        pair->b_ns = pair->b ? pair->b->time_ns.median : NAN;
        pair->speedup = (median_estimate){NAN, NAN, NAN};
        if (has_status(pair->a, ROW_PASS) && has_status(pair->b, ROW_PASS))
            judge_passes(pair, rules);
        else
            judge_statuses(pair, rules.gating);
    }
    demand_same_bits(&outcome);
    return outcome;
}

void comparison_free(comparison *outcome) {
    for (size_t i = 0; i < outcome->count; i++)
        free(outcome->pairs[i].note);
    free(outcome->pairs);
}

static char *input_of(const result_row *row) {
    return text_format("%s %s", row->input_hash, row->key);
}

/* Whether some input got a right answer on both sides, under whatever strategies. */
static bool share_an_answer(const comparison *outcome) {
    const pairing *end = outcome->pairs + outcome->count;
    labels inputs = {0};
    for (const pairing *pair = outcome->pairs; pair < end; pair++)
        if (has_status(pair->a, ROW_PASS))
            labels_take(&inputs, input_of(pair->a));
    bool shared = false;
    for (const pairing *pair = outcome->pairs; pair < end && !shared; pair++) {
        if (!has_status(pair->b, ROW_PASS))
            continue;
        char *input = input_of(pair->b);
        shared = labels_have(&inputs, input);
        free(input);
    }
    labels_free(&inputs);
    return shared;
}

exit_code comparison_exit_code(const comparison *outcome) {
    exit_code code = EXIT_RIGHT;
    bool any_compared = false, any_unmatched = false;
    for (const pairing *pair = outcome->pairs; pair < outcome->pairs + outcome->count; pair++) {
        code = exit_code_merge(code, pairing_exit_code(pair));
        any_compared |= pairing_both_ran(pair);
        any_unmatched |= pair->found == FOUND_ONLY_A;
    }
    if (any_compared ||
        (!outcome->rules.gating && !outcome->share_a_device && share_an_answer(outcome)))
        return code;
    bool other_device = outcome->rules.gating && !outcome->share_a_device;
    return exit_code_merge(code, any_unmatched && !other_device ? EXIT_WRONG : EXIT_COULD_NOT_RUN);
}

warp_status comparison_check_pair(const comparison *outcome) {
    bool in_a = false, in_b = false;
    for (size_t i = 0; i < outcome->count; i++) {
        in_a |= outcome->pairs[i].a != NULL;
        in_b |= outcome->pairs[i].b != NULL;
    }
    if (!outcome->rules.strategy_a || (in_a && in_b))
        return WARP_OK;
    return warp_fail(WARP_INVALID_ARGUMENT, "--pair: %s has no row of strategy \"%s\"",
                     in_a ? "B" : "A",
                     in_a ? outcome->rules.strategy_b : outcome->rules.strategy_a);
}
