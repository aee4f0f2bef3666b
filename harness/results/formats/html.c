/* One self-contained page. It has no script, and its policy forbids scripts and requests. */
#include "results/formats/formats.h"

#include "results/formats/charts.h"
#include "support/json.h"

#include <stdlib.h>

enum { MOST_FAILURE_CARDS = 100, MOST_ROWS_UNFOLDED = 2000 };

extern const warp_file report_style[];

static void print_head(const sheet *page, FILE *stream) {
    print_markup(stream,
                 "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n"
                 "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                 "<meta http-equiv=Content-Security-Policy "
                 "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                 "<title>%s: %s</title>\n",
                 page->title, page->headline);
    fprintf(stream, "<style>\n%s</style></head><body>\n", report_style[0].text);
    print_markup(stream, "<header><h1>%s</h1><p class='headline %s'>%s</p><ul class=quiet>",
                 page->title, page->alarming ? "bad" : "good", page->headline);
    for (size_t i = 0; i < page->note_count; i++)
        print_markup(stream, "<li>%s</li>", page->notes[i]);
    fputs("</ul></header>\n", stream);
}

static void print_failure(const sheet_entry *entry, const table_cell *verdict, FILE *stream) {
    const result_row *row = entry->row;
    print_markup(stream,
                 "<article class=%s><h3><span>%s</span> %s</h3><p>%s · %s · %s</p><pre>%s</pre>",
                 entry->status < ROW_PASS ? "bad" : "warning", verdict->text, row->name, row->key,
                 row->place, row->method, entry->message);
    if (*row->reproduce)
        print_markup(stream, "<p>This config reproduces it:</p><pre>%s</pre>", row->reproduce);
    fputs("</article>\n", stream);
}

static void print_failures(const sheet *page, FILE *stream) {
    size_t failures = 0;
    for (size_t i = 0; i < table_row_count(&page->rows); i++) {
        const sheet_entry *entry = &page->entries[i];
        if (entry->status >= ROW_PASS && entry->row->status >= ROW_PASS)
            continue;
        if (failures == 0)
            fputs("<section id=failures><h2>Failures</h2>\n", stream);
        if (failures++ < MOST_FAILURE_CARDS)
            print_failure(entry, table_cell_at(&page->rows, i, 0), stream);
    }
    if (failures > MOST_FAILURE_CARDS)
        fprintf(stream, "<p class=quiet>%zu more are in the table below.</p>",
                failures - MOST_FAILURE_CARDS);
    if (failures)
        fputs("</section>\n", stream);
}

static void print_cell(FILE *stream, table_cell cell, bool numeric) {
    static const char *const classes[] = {
        [TONE_PLAIN] = "",          [TONE_GOOD] = "good",   [TONE_BAD] = "bad",
        [TONE_WARNING] = "warning", [TONE_QUIET] = "quiet", [TONE_HEADING] = ""};
    print_markup(stream, "<td class='%s%s'>%s</td>", numeric ? "n " : "", classes[cell.colour],
                 cell.text);
}

static void print_table(const table *rows, FILE *stream) {
    size_t count = table_row_count(rows);
    bool *shown = table_columns_in_use(rows, 0, count);
    fprintf(stream, "<details%s><summary>All %zu rows</summary><div class=scroll><table>\n<tr>",
            count <= MOST_ROWS_UNFOLDED ? " open" : "", count);
    for (size_t column = 0; column < rows->column_count; column++)
        if (shown[column])
            print_markup(stream, "<th class='%s'>%s</th>", rows->columns[column].numeric ? "n" : "",
                         rows->columns[column].title);
    for (size_t row = 0; row < count; row++) {
        fputs("</tr>\n<tr>", stream);
        for (size_t column = 0; column < rows->column_count; column++)
            if (shown[column])
                print_cell(stream, *table_cell_at(rows, row, column),
                           rows->columns[column].numeric);
    }
    fputs("</tr></table></div></details>\n", stream);
    free(shown);
}

/* Whatever the environment holds, as nested lists. */
static void print_tree(const cJSON *item, FILE *stream) {
    if (cJSON_IsObject(item)) {
        fputs("<dl>", stream);
        for (const cJSON *member = item->child; member; member = member->next) {
            print_markup(stream, "<dt>%s</dt><dd>", member->string);
            print_tree(member, stream);
            fputs("</dd>\n", stream);
        }
        fputs("</dl>", stream);
    } else if (cJSON_IsObject(item->child)) {
        for (const cJSON *member = item->child; member; member = member->next)
            print_tree(member, stream);
    } else {
        char *text = json_print(item);
        print_markup(stream, "%s", cJSON_IsString(item) ? item->valuestring : text);
        free(text);
    }
}

void write_html(const sheet *page, FILE *stream) {
    print_head(page, stream);
    print_failures(page, stream);
    if (page->results)
        print_charts(page->results, stream);
    print_table(&page->rows, stream);
    const cJSON *environment = json_member(page->document, "environment");
    if (environment) {
        fputs("<details><summary>Environment</summary>", stream);
        print_tree(environment, stream);
        fputs("</details>\n", stream);
    }
    fputs("</body></html>\n", stream);
}
