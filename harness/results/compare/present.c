/* A comparison as a sheet, for the terminal and for files. */
#include "results/compare/present.h"

#include "support/memory.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const CSV_FIELDS[] = {
    "name",          "key",         "constants",          "verdict",   "exit_code", "answers",
    "speedup.value", "speedup.low", "speedup.high",       "a.backend", "a.device",  "a.strategy",
    "a.status",      "a.time_ns",   "a.ceiling_fraction", "b.backend", "b.device",  "b.strategy",
    "b.status",      "b.time_ns",   "b.ceiling_fraction", "rounds",    "note",      "a.replica",
    "b.replica",     NULL};

static const table_column COLUMNS[] = {
    {"verdict", false},     {"name", false},     {"case", false},     {"backend", false},
    {"strategy", false},    {"A", true},         {"B", true},         {"speed-up", true},
    {"95% interval", true}, {"A ceiling", true}, {"B ceiling", true}, {"rounds", true},
    {"answers", false},     {"note", false}};

static row_status entry_status(const pairing *pair) {
    exit_code code = pairing_exit_code(pair);
    if (code != EXIT_RIGHT)
        return code == EXIT_WRONG || code == EXIT_SLOWER ? ROW_FAIL : ROW_ERROR;
    bool has_no_fault = finding_codes[pair->found] == EXIT_RIGHT || pair->found >= FOUND_SLOWER;
    return pairing_both_ran(pair) && has_no_fault ? ROW_PASS : ROW_SKIP;
}

static tone verdict_tone(const pairing *pair) {
    if (finding_codes[pair->found] != EXIT_RIGHT)
        return pair->excused ? TONE_WARNING : TONE_BAD;
    return pair->found > FOUND_SAME   ? TONE_QUIET
           : pair->found < FOUND_SAME ? TONE_GOOD
                                      : TONE_PLAIN;
}

static void add_figures(table *rows, const pairing *pair) {
    median_estimate speedup = pair->speedup;
    table_add(rows, TONE_PLAIN, "%s", format_time(pair->a_ns).text);
    table_add(rows, TONE_PLAIN, "%s", format_time(pair->b_ns).text);
    table_add(rows, TONE_PLAIN, "%s%s", format_number(speedup.median).text,
              isnan(speedup.median) ? "" : "x");
    table_add(rows, TONE_QUIET, "%s%s%s", format_number(speedup.low).text,
              isnan(speedup.low) ? "" : " to ", format_number(speedup.high).text);
    table_add(rows, TONE_PLAIN, "%s", format_percent(ceiling_share(pair->a, pair->a_ns)).text);
    table_add(rows, TONE_PLAIN, "%s", format_percent(ceiling_share(pair->b, pair->b_ns)).text);
    table_add(rows, TONE_PLAIN, "%.0zu", pair->rounds);
}

static char *entry_message(const pairing *pair) {
    char *message = text_copy(finding_words[pair->found]);
    if (pair->speedup.median < 1 && pair->found != FOUND_COSTLIER)
        text_append(&message, ": ", "%s more time, %s against %s",
                    format_percent(1 / pair->speedup.median - 1).text, format_time(pair->b_ns).text,
                    format_time(pair->a_ns).text);
    if (pair->note)
        text_append(&message, ": ", "%s", pair->note);
    return message;
}

static void add_row(sheet *page, const pairing *pair, origin shown) {
    const result_row *row = pairing_row(pair);
    bool crossed = pair->a && strcmp(pair->a->strategy, row->strategy) != 0;
    const char *origins[] = {"", row->backend, row->place};
    table *rows = &page->rows;
    sheet_add_entry(page, (sheet_entry){row, entry_status(pair), entry_message(pair)});
    table_add(rows, verdict_tone(pair), "%s", finding_words[pair->found]);
    table_add(rows, TONE_PLAIN, "%s", row->name);
    table_add(rows, TONE_PLAIN, "%s", row->key);
    table_add(rows, TONE_PLAIN, "%s", origins[shown]);
    table_add(rows, TONE_PLAIN, "%s%s%s", crossed ? pair->a->strategy : "", crossed ? ":" : "",
              row->method);
    add_figures(rows, pair);
    table_add(rows, TONE_PLAIN, "%s", pairing_answers(pair));
    table_add(rows, TONE_PLAIN, "%s", pair->note ? pair->note : "");
}

static origin note_side(sheet *page, const char *side, const char *name, const result_set *set) {
    enum { MOST_PLACES_NAMED = 8 };
    result_places seen = results_places(set);
    char *note = text_format("%s: %s", side, name);
    for (size_t i = 0; i < seen.kinds.count && i < MOST_PLACES_NAMED; i++)
        text_append(&note, i ? " and " : ", on ", "%s", seen.kinds.texts[i]);
    sheet_add_note(page, note);
    labels_free(&seen.kinds);
    return seen.needed;
}

static void add_notes(sheet *page, const comparison *outcome) {
    size_t timed, compared = 0, excused = 0;
    for (const pairing *pair = outcome->pairs; pair < outcome->pairs + outcome->count; pair++) {
        compared += pairing_both_ran(pair);
        excused += pair->excused && finding_codes[pair->found] != EXIT_RIGHT;
    }
    double mean = comparison_geometric_mean(outcome, &timed);
    if (timed)
        sheet_add_note(page, text_format("Speed-up of B, geometric mean of %zu: %sx", timed,
                                         format_number(mean).text));
    if (outcome->left_out)
        sheet_add_note(page, text_format("Rows of other strategies, left out by --pair: %zu",
                                         outcome->left_out));
    if (compared == 0)
        sheet_add_note(page, text_copy("No row ran on both sides, so nothing was compared"));
    if (!outcome->share_a_device)
        sheet_add_note(page, text_copy(outcome->rules.gating
                                           ? "The baseline is from another kind of device"
                                           : "The devices differ, so only answers can fail"));
    else if (excused)
        sheet_add_note(page,
                       text_format("Findings on peers or between different devices, which set "
                                   "no exit code: %zu",
                                   excused));
}

/* Those that set the exit code first, and otherwise the gravest first. */
static void add_rows(sheet *page, const comparison *outcome, origin shown) {
    size_t counts[FOUND_END] = {0};
    for (int rank = 0; rank < 2 * FOUND_END; rank++) {
        for (const pairing *pair = outcome->pairs; pair < outcome->pairs + outcome->count; pair++) {
            if ((int)pair->found + (pairing_exit_code(pair) == EXIT_RIGHT ? FOUND_END : 0) ==
                rank) {
                add_row(page, pair, shown);
                counts[pair->found]++;
            }
        }
    }
    page->headline = tally_text(counts, finding_words, FOUND_END);
}

static void print_sheet(const sheet *page) {
    table_print(&page->rows, stdout);
    putchar('\n');
    for (size_t i = 0; i < page->note_count; i++)
        terminal_print(stdout, TONE_PLAIN, "%s\n", page->notes[i]);
    terminal_print(stdout, page->alarming ? TONE_BAD : TONE_GOOD, "%s: %s",
                   page->alarming ? "FAILED" : "OK", page->headline);
    putchar('\n');
    fflush(stdout);
}

sheet sheet_of_comparison(const comparison *outcome, const cJSON *document, presentation how) {
    sheet page = {.title = outcome->rules.gating ? "reduce-bench gate" : "reduce-bench compare",
                  .alarming = comparison_exit_code(outcome) != EXIT_RIGHT,
                  .rows = {.columns = COLUMNS, .column_count = COUNT_OF(COLUMNS)},
                  .document = document,
                  .records = comparison_records(outcome),
                  .csv_fields = CSV_FIELDS};
    origin of_a = note_side(&page, "A", how.name_a, outcome->a);
    origin of_b = note_side(&page, "B", how.name_b, outcome->b);
    add_notes(&page, outcome);
    if (how.remark)
        sheet_add_note(&page, text_copy(how.remark));
    add_rows(&page, outcome, of_a > of_b ? of_a : of_b);
    return page;
}

exit_code present_comparison(const comparison *outcome, presentation how) {
    cJSON *document = comparison_document(outcome);
    sheet page = sheet_of_comparison(outcome, document, how);
    print_sheet(&page);
    exit_code code = exit_code_merge(comparison_exit_code(outcome),
                                     sheet_write_all(&page, how.paths, how.path_count));
    sheet_free(&page);
    cJSON_Delete(document);
    return code;
}
