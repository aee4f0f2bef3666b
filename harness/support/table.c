#include "support/table.h"

#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>

enum { WIDEST_COLUMN = 100, GAP_COLUMNS = 2 };

/* Shared, since many cells of a long table are empty. */
static char no_text[] = "";

void table_add(table *rows, tone colour, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    rows->cells = grow(rows->cells, rows->cell_count, sizeof *rows->cells);
    rows->cells[rows->cell_count++] = (table_cell){*text ? text_printable(text) : no_text, colour};
    free(text);
}

void table_free(table *rows) {
    for (size_t i = 0; i < rows->cell_count; i++)
        if (rows->cells[i].text != no_text)
            free(rows->cells[i].text);
    free(rows->cells);
    rows->cells = NULL;
    rows->cell_count = 0;
}

size_t table_row_count(const table *rows) {
    return rows->cell_count / rows->column_count;
}

const table_cell *table_cell_at(const table *rows, size_t row, size_t column) {
    return &rows->cells[row * rows->column_count + column];
}

bool *table_columns_in_use(const table *rows, size_t first, size_t end) {
    bool *in_use = allocate(rows->column_count, sizeof *in_use);
    for (size_t row = first; row < end; row++)
        for (size_t column = 0; column < rows->column_count; column++)
            in_use[column] |= *table_cell_at(rows, row, column)->text != '\0';
    return in_use;
}

static int column_width(const table *rows, size_t column) {
    size_t widest = text_columns(rows->columns[column].title);
    for (size_t row = 0; row < table_row_count(rows); row++) {
        size_t width = text_columns(table_cell_at(rows, row, column)->text);
        if (width > widest && width <= WIDEST_COLUMN)
            widest = width;
    }
    return widest ? (int)widest : 1;
}

/* The titles if `cells` is NULL. Blanks wait for the next text, so that no line ends in them. */
static void print_line(const table *rows, const table_cell *cells, const int *widths, bool coloured,
                       FILE *stream) {
    int blanks = 0;
    for (size_t column = 0; column < rows->column_count; column++) {
        if (widths[column] == 0)
            continue;
        const char *text = cells ? cells[column].text : rows->columns[column].title;
        size_t width = text_columns(text);
        int padding = width < (size_t)widths[column] ? widths[column] - (int)width : 0;
        bool numeric = rows->columns[column].numeric;
        blanks += numeric ? padding : 0;
        if (*text) {
            fprintf(stream, "%*s%s", blanks, "", coloured ? "" : text);
            if (coloured)
                terminal_print(stream, cells ? cells[column].colour : TONE_HEADING, "%s", text);
            blanks = 0;
        }
        blanks += GAP_COLUMNS + (numeric ? 0 : padding);
    }
    fputc('\n', stream);
}

void table_print(const table *rows, FILE *stream) {
    if (table_row_count(rows) == 0)
        return;
    int *widths = allocate(rows->column_count, sizeof *widths);
    bool *in_use = table_columns_in_use(rows, 0, table_row_count(rows));
    for (size_t column = 0; column < rows->column_count; column++)
        widths[column] = in_use[column] ? column_width(rows, column) : 0;
    free(in_use);
    bool coloured = terminal_is_interactive(stream);
    print_line(rows, NULL, widths, coloured, stream);
    for (size_t row = 0; row < table_row_count(rows); row++)
        print_line(rows, table_cell_at(rows, row, 0), widths, coloured, stream);
    free(widths);
}
