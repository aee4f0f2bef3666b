/* GitHub's Markdown, for a pull request: failures in view, and a long remainder folded away. */
#include "results/formats/formats.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS_UNFOLDED = 25 };

static bool needs_backslash(const char *text, const char *at) {
    bool inside_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    bool starts_link = strncmp(at, "://", strlen("://")) == 0 ||
                       (*at == '.' && at - text >= 3 && strncmp(at - 3, "www", 3) == 0);
    return strchr("\\`*[]|~$#", *at) || (*at == '_' && !inside_word) || starts_link;
}

/* A zero-width space after "@" keeps a name from notifying anyone. */
static void print_text(FILE *stream, const char *raw) {
    static const char *const entities[] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['@'] = "@&#8203;"};
    char *text = text_printable(raw);
    for (const char *at = text; *at; at++) {
        if (strchr("&<>@", *at))
            fputs(entities[(unsigned char)*at], stream);
        else
            fprintf(stream, needs_backslash(text, at) ? "\\%c" : "%c", *at);
    }
    free(text);
}

static void print_heading(FILE *stream, const table *rows, const bool *shown) {
    for (size_t column = 0; column < rows->column_count; column++)
        if (shown[column])
            fprintf(stream, "| %s ", rows->columns[column].title);
    fputs("|\n", stream);
    for (size_t column = 0; column < rows->column_count; column++)
        if (shown[column])
            fputs(rows->columns[column].numeric ? "|--:" : "|---", stream);
    fputs("|\n", stream);
}

static void print_rows(FILE *stream, const table *rows, size_t first, size_t end) {
    if (first == end)
        return;
    bool *shown = table_columns_in_use(rows, first, end);
    fputc('\n', stream);
    print_heading(stream, rows, shown);
    for (size_t row = first; row < end; row++) {
        for (size_t column = 0; column < rows->column_count; column++) {
            if (!shown[column])
                continue;
            const table_cell *cell = table_cell_at(rows, row, column);
            const char *emphasis = cell->colour == TONE_BAD && *cell->text ? "**" : "";
            fprintf(stream, "| %s", emphasis);
            print_text(stream, cell->text);
            fprintf(stream, "%s ", emphasis);
        }
        fputs("|\n", stream);
    }
    free(shown);
}

void write_markdown(const sheet *page, FILE *stream) {
    fprintf(stream, "### %s: %s\n%s", page->title, page->headline, page->note_count ? "\n" : "");
    for (size_t i = 0; i < page->note_count; i++) {
        fputs("- ", stream);
        print_text(stream, page->notes[i]);
        fputc('\n', stream);
    }
    size_t count = table_row_count(&page->rows), in_view = count;
    while (count > MOST_ROWS_UNFOLDED && in_view && page->entries[in_view - 1].status >= ROW_PASS)
        in_view--;
    print_rows(stream, &page->rows, 0, in_view);
    if (in_view < count) {
        fprintf(stream, "\n<details><summary>%zu %srows</summary>\n", count - in_view,
                in_view ? "more " : "");
        print_rows(stream, &page->rows, in_view, count);
        fputs("\n</details>\n", stream);
    }
}
