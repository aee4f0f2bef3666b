/* Aligned tables. Declare the columns, add the cells row by row, print:
 *
 *     table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
 *     table_add(&rows, TONE_PLAIN, "%s", name); ...
 *     table_print(&rows, stdout);
 *     table_free(&rows); */
#ifndef HARNESS_TABLE_H
#define HARNESS_TABLE_H

#include "support/terminal.h"

typedef struct table_column {
    const char *title;
    bool numeric; /* aligned to the right */
} table_column;

typedef struct table_cell {
    char *text; /* printable, on one line */
    tone colour;
} table_cell;

typedef struct table {
    const table_column *columns;
    size_t column_count;
    table_cell *cells;
    size_t cell_count;
} table;

void table_add(table *rows, tone colour, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Leaves out columns with no text. A very long cell overflows, without widening its column. */
void table_print(const table *rows, FILE *stream);
void table_free(table *rows);

size_t table_row_count(const table *rows);
const table_cell *table_cell_at(const table *rows, size_t row, size_t column);
/* For each column, whether a row from `first` up to `end` has text there; to free. */
bool *table_columns_in_use(const table *rows, size_t first, size_t end);

#endif
