#include "results/sheet.h"

#include "support/memory.h"
#include "support/units.h"

#include <stdlib.h>

void sheet_add_note(sheet *page, char *note) {
    page->notes = grow(page->notes, page->note_count, sizeof *page->notes);
    page->notes[page->note_count++] = note;
}

void sheet_add_entry(sheet *page, sheet_entry entry) {
    size_t count = table_row_count(&page->rows);
    page->entries = grow(page->entries, count, sizeof *page->entries);
    page->entries[count] = entry;
}

void sheet_free(sheet *page) {
    for (size_t i = 0; i < page->note_count; i++)
        free(page->notes[i]);
    for (size_t i = 0; i < table_row_count(&page->rows); i++)
        free(page->entries[i].message);
    free(page->notes);
    free(page->headline);
    free(page->entries);
    table_free(&page->rows);
}

char *tally_text(const size_t *counts, const char *const *words, size_t length) {
    char *text = NULL;
    for (size_t i = 0; i < length; i++)
        if (counts[i])
            text_append(&text, ", ", "%zu %s", counts[i], words[i]);
    return text ? text : text_copy("no rows");
}

static const char *const CSV_FIELDS[] = {"name",
                                         "key",
                                         "backend",
                                         "device",
                                         "strategy",
                                         "constants",
                                         "status",
                                         "reason",
                                         "time_ns.median",
                                         "time_ns.low",
                                         "time_ns.high",
                                         "bytes",
                                         "gb_per_s",
                                         "ceiling_fraction",
                                         "error",
                                         "bound",
                                         "error_ulps",
                                         "input_hash",
                                         "output_hash",
                                         "resources.registers",
                                         "resources.shared_bytes",
                                         "resources.spill_bytes",
                                         "resources.occupancy",
                                         "counters.bytes_moved",
                                         "dropped_samples",
                                         "plan",
                                         "source",
                                         "replica",
                                         NULL};

static const table_column COLUMNS[] = {
    {"status", false},   {"name", false},         {"case", false}, {"backend", false},
    {"strategy", false}, {"time", true},          {"±", true},     {"GB/s", true},
    {"ceiling", true},   {"error / bound", true}, {"moved", true}, {"registers", true},
    {"spills", true},    {"occupancy", true},     {"file", false}, {"reason", false}};

static void add_row(sheet *page, const result_row *row, bool name_device) {
    static const tone tones[] = {[ROW_FAIL] = TONE_BAD,
                                 [ROW_ERROR] = TONE_BAD,
                                 [ROW_PASS] = TONE_GOOD,
                                 [ROW_SKIP] = TONE_QUIET};
    bool excused = row->peer && row->status < ROW_PASS;
    sheet_add_entry(page,
                    (sheet_entry){row, excused ? ROW_SKIP : row->status, text_copy(row->reason)});
    table *rows = &page->rows;
    table_add(rows, excused ? TONE_WARNING : tones[row->status], "%s%s",
              row_status_names[row->status], excused ? " (peer)" : "");

    median_estimate time = row->time_ns;
    const char *texts[] = {row->name, row->key, name_device ? row->place : row->backend,
                           row->method};
    short_text numbers[] = {format_time(time.median),
                            format_percent((time.high - time.low) / (2 * time.median)),
                            format_number(row->gb_per_s),
                            format_percent(row->ceiling_fraction),
                            format_number(row->error_share),
                            format_bytes(row->bytes_moved),
                            row->registers >= 0 ? format_exact(row->registers) : (short_text){""},
                            format_bytes(row->spill_bytes),
                            format_percent(row->occupancy)};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        table_add(rows, TONE_PLAIN, "%s", texts[i]);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        table_add(rows, TONE_PLAIN, "%s", numbers[i].text);
    table_add(rows, TONE_QUIET, "%s", row->source);
    table_add(rows, TONE_PLAIN, "%s", row->reason);
}

static cJSON *make_record(const void *results, size_t index) {
    return row_to_json(&((const result_set *)results)->rows[index]);
}

sheet sheet_of_results(const result_set *results) {
    sheet page = {.title = "reduce-bench",
                  .rows = {.columns = COLUMNS, .column_count = COUNT_OF(COLUMNS)},
                  .document = results->document,
                  .records = {"results", results->count, make_record, results},
                  .csv_fields = CSV_FIELDS,
                  .results = results};
    result_places seen = results_places(results);
    for (size_t i = 0; i < seen.kinds.count; i++)
        sheet_add_note(&page, text_format("On %s", seen.kinds.texts[i]));
    labels_free(&seen.kinds);
    size_t counts[ROW_STATUS_END] = {0};
    for (row_status status = 0; status < ROW_STATUS_END; status++) {
        for (const result_row *row = results->rows; row < results->rows + results->count; row++) {
            if (row->status != status)
                continue;
            add_row(&page, row, seen.needed == ORIGIN_PLACE);
            counts[status]++;
            page.alarming |= status < ROW_PASS && !row->peer;
        }
    }
    page.headline = tally_text(counts, row_status_names, ROW_STATUS_END);
    return page;
}
