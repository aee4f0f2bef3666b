/* The gate command. The first round settles answers and which rows there are; later rounds add a
 * time to each row whose speed is still in doubt. */
#include "results/compare/present.h"
#include "results/gate/runs.h"
#include "results/gate/statistics.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage: reduce-bench gate CONFIG --baseline OLD [OPTIONS]\n"
    "\n"
    "Fails if this build is wrong, or slower than OLD: an older reduce-bench or an older config,\n"
    "either run in turns with this one, or a stored result file.\n"
    "\n"
    "  --threshold PERCENT  the slowdown to tolerate, beyond noise (default 5)\n"
    "  --pair S:T           OLD's strategy S against this config's strategy T\n"
    "  --backend B, --device N, --strategy S, --filter REGEX, --tuning FILE, --allow-code\n"
    "                       as in a run, for both sides\n"
    "  --out FILE           also write .md, .html, .json, .csv or .xml (JUnit); repeatable\n"
    "\n"
    "Exit: 0 all is well; 1 a wrong answer, or a case is missing or no longer runs; 2 bad input;\n"
    "3 could not run, or OLD is from another kind of device; 4 slower; 5 too noisy to tell.\n";

typedef struct gate {
    const tool_options *options;
    comparison_rules rules;
    contender old, current;
    result_set first_a, first_b; /* `first_a` is the stored file, if there is one */
    comparison outcome;          /* of the first round, amended by the later ones */

    labels ids; /* of A's timed rows; these three go together */
    trial *trials;
    pairing **pairs;

    size_t rounds;
    double probe_drifts[GATE_MOST_ROUNDS], drift;
} gate;

static bool is_stored(const gate *state) {
    return !state->old.program;
}

/* The sides take turns to go first, so that a trend in the machine's speed favours neither. */
static exit_code run_round(gate *state, const char *filter, result_set *a, result_set *b) {
    for (size_t turn = state->rounds; turn < state->rounds + 2; turn++) {
        bool is_old = turn % 2;
        if (is_old && is_stored(state))
            continue;
        exit_code code = contender_run(is_old ? state->old : state->current, state->options, filter,
                                       is_old ? a : b);
        if (code != EXIT_RIGHT)
            return code;
    }
    state->probe_drifts[state->rounds++] = probe_drift(&state->first_a, b);
    return EXIT_RIGHT;
}

static void open_trials(gate *state) {
    const comparison *first = &state->outcome;
    state->trials = allocate(first->count, sizeof *state->trials);
    state->pairs = allocate(first->count, sizeof(pairing *));
    for (pairing *pair = first->pairs; pair < first->pairs + first->count; pair++) {
        if (pair->found != FOUND_SAME || pair->excused || isnan(pair->speedup.median))
            continue;
        size_t index = labels_add(&state->ids, pair->a->id);
        state->pairs[index] = pair;
        state->trials[index].stored_sigma = log(pair->a->time_ns.high / pair->a->time_ns.low) / 4;
    }
}

/* An answer that is wrong only now and then fails the gate too. */
static void record_round(gate *state, const comparison *round) {
    for (const pairing *pair = round->pairs; pair < round->pairs + round->count; pair++) {
        size_t index = pair->a ? labels_find(&state->ids, pair->a->id) : state->ids.count;
        if (index == state->ids.count)
            continue;
        trial *times = &state->trials[index];
        if (pairing_exit_code(pair) != EXIT_RIGHT) {
            pairing_set(state->pairs[index], pair->found,
                        text_format("in round %zu: %s", state->rounds, pair->note));
        } else if (!isnan(pair->speedup.median) && times->count < state->rounds) {
            times->a_ns[times->count] = pair->a_ns;
            times->b_ns[times->count++] = pair->b_ns;
        }
    }
}

static void append_literally(char **pattern, const char *separator, const char *text) {
    char *escaped = allocate(strlen(text) + 1, 2), *end = escaped;
    for (; *text; text++) {
        if (strchr("\\^$.[|()*+?{", *text))
            *end++ = '\\';
        *end++ = *text;
    }
    text_append(pattern, separator, "^%s$", escaped);
    free(escaped);
}

/* A --filter for the cases in doubt, to free. NULL, for all cases, if it would be too long. */
static char *filter_for_suspects(const gate *state) {
    enum { MOST_FILTER_BYTES = 10000 };
    char *pattern = NULL;
    for (size_t i = 0; i < state->ids.count; i++) {
        if (state->trials[i].decided == UNDECIDED)
            append_literally(&pattern, "|", state->pairs[i]->b->key);
        if (pattern && strlen(pattern) > MOST_FILTER_BYTES) {
            free(pattern);
            return NULL;
        }
    }
    return pattern;
}

/* Against a stored file every case runs again, since together they show the drift. */
static exit_code measure_again(gate *state) {
    char *suspects = is_stored(state) ? NULL : filter_for_suspects(state);
    result_set a = {0}, b = {0};
    exit_code code = run_round(state, suspects ? suspects : state->options->filter, &a, &b);
    if (code == EXIT_RIGHT) {
        comparison round =
            compare_results(is_stored(state) ? &state->first_a : &a, &b, state->rules);
        record_round(state, &round);
        comparison_free(&round);
    }
    results_free(&a);
    results_free(&b);
    free(suspects);
    return code;
}

/* Gives the number of rows in doubt. */
static size_t judge(gate *state) {
    size_t count = state->ids.count, undecided = 0;
    if (is_stored(state))
        state->drift =
            judge_against_stored(state->trials, count, state->rounds, state->rules.threshold,
                                 median_with_interval(state->probe_drifts, state->rounds).median);
    else
        judge_in_turns(state->trials, count, state->rounds, state->rules.threshold);
    for (size_t i = 0; i < count; i++)
        undecided += state->trials[i].decided == UNDECIDED;
    return undecided;
}

/* Whether the exit code is one that no finding about speed could replace. */
static bool is_settled(const gate *state) {
    exit_code code = comparison_exit_code(&state->outcome);
    return code != EXIT_RIGHT && code < EXIT_SLOWER;
}

static exit_code measure_until_decided(gate *state) {
    bool shows_progress = terminal_is_interactive(stderr);
    exit_code code = EXIT_RIGHT;
    for (size_t in_doubt; code == EXIT_RIGHT && !is_settled(state) && (in_doubt = judge(state));) {
        if (shows_progress)
            fprintf(stderr, "round %zu: %zu of %zu rows in doubt\033[K\r", state->rounds + 1,
                    in_doubt, state->ids.count);
        code = measure_again(state);
    }
    if (shows_progress)
        fputs("\033[K", stderr);
    return code;
}

static void close_trial(const trial *times, pairing *pair, double threshold) {
    pair->rounds = times->count;
    pair->a_ns = median_with_interval(times->a_ns, times->count).median;
    pair->b_ns = median_with_interval(times->b_ns, times->count).median;
    pair->speedup = times->decided == UNDECIDED ? (median_estimate){NAN, NAN, NAN} : times->speedup;
    if (pair->found != FOUND_SAME)
        return;
    if (times->decided == DECIDED_SLOWER)
        pair->found = FOUND_SLOWER;
    else if (times->decided == DECIDED_NOISY)
        pair->found = FOUND_NOISY;
    else if (pair->speedup.low > 1 + threshold)
        pair->found = FOUND_FASTER;
}

static exit_code present(const gate *state) {
    for (size_t i = 0; i < state->ids.count; i++)
        close_trial(&state->trials[i], state->pairs[i], state->rules.threshold);
    char *remark = NULL;
    if (state->ids.count && is_settled(state))
        remark = text_copy("The gate failed before it had judged every row's speed");
    else if (state->ids.count && is_stored(state))
        remark = text_format("Speed-ups allow for a drift of %s in the machine's speed",
                             format_percent(state->drift).text);
    char *name_b = text_format("this build with %s", state->current.config);
    exit_code code = present_comparison(
        &state->outcome, (presentation){state->options->baseline, name_b, remark,
                                        state->options->outputs, state->options->output_count});
    free(name_b);
    free(remark);
    return code;
}

/* A run's own messages are not shown. */
static void repeat_warnings(const result_set *results, const char *side) {
    const cJSON *devices = json_member(json_member(results->document, "environment"), "devices");
    const cJSON *device;
    cJSON_ArrayForEach(device, devices) {
        if (json_member(device, "warning"))
            terminal_message("gate: %s: %s", side, json_member_text(device, "warning"));
    }
}

static exit_code measure(gate *state) {
    if (baseline_open(state->options, state->current, &state->old, &state->first_a) != WARP_OK)
        return EXIT_BAD_INPUT;
    state->current.brief = !is_stored(state);
    exit_code code = run_round(state, state->options->filter, &state->first_a, &state->first_b);
    if (code != EXIT_RIGHT)
        return code;
    repeat_warnings(&state->first_a, "the baseline");
    repeat_warnings(&state->first_b, "this build");
    state->outcome = compare_results(&state->first_a, &state->first_b, state->rules);
    if (comparison_check_pair(&state->outcome) != WARP_OK)
        return EXIT_BAD_INPUT;
    open_trials(state);
    record_round(state, &state->outcome);
    return measure_until_decided(state);
}

static exit_code run_gate(const tool_options *options) {
    if (options->input_count != 1 || !options->baseline)
        return tool_refuse("give one config, and --baseline OLD");
    char *own_path = process_own_path();
    gate state = {.options = options,
                  .rules = options->rules,
                  .current = {own_path, options->inputs[0], .brief = true}};
    state.rules.gating = true;
    exit_code code = measure(&state);
    if (code == EXIT_RIGHT)
        code = present(&state);
    else if (code != EXIT_BAD_INPUT)
        terminal_message("gate: %s", warp_error_message());

    free(state.trials);
    free(state.pairs);
    labels_free(&state.ids);
    comparison_free(&state.outcome);
    results_free(&state.first_a);
    results_free(&state.first_b);
    free(own_path);
    return code;
}

exit_code command_gate(int argc, char **argv) {
    static const char *const options[] = {"baseline",   "threshold", "pair",   "backend",
                                          "strategy",   "device",    "filter", "tuning",
                                          "allow-code", "out",       NULL};
    return tool_main(&(tool){HELP, options, run_gate}, argc, argv);
}
