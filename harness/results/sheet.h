/* What every file format is written from: a run's results, or a comparison. */
#ifndef HARNESS_SHEET_H
#define HARNESS_SHEET_H

#include "results/rows.h"
#include "support/table.h"

/* Goes with the table's row of the same index. */
typedef struct sheet_entry {
    const result_row *row;
    row_status status; /* fail and error only where they set the exit code */
    char *message;     /* the sheet frees it */
} sheet_entry;

/* The items of a document's long list, made one at a time. */
typedef struct record_list {
    const char *name; /* of the member that they replace */
    size_t count;
    cJSON *(*make)(const void *source, size_t index); /* to delete */
    const void *source;
} record_list;

typedef struct sheet {
    const char *title;
    char *headline;
    bool alarming;
    char **notes;
    size_t note_count;
    table rows; /* failures first */
    sheet_entry *entries;

    const cJSON *document;
    record_list records;
    const char *const *csv_fields; /* "member" or "member.member" of a record; ends with NULL */
    const result_set *results;     /* NULL in a comparison */
} sheet;

sheet sheet_of_results(const result_set *results);
/* Takes over `note`, which must be allocated. */
void sheet_add_note(sheet *page, char *note);
/* Call before adding the row's cells. */
void sheet_add_entry(sheet *page, sheet_entry entry);
void sheet_free(sheet *page);

/* As results_check_path, but for a comparison, which has no Google Benchmark format. */
warp_status comparison_check_path(const char *path, const char *const *inputs, size_t input_count);
/* Writes all that it can, and reports each failure on standard error. */
exit_code sheet_write_all(const sheet *page, const char *const *paths, size_t count);

/* "3 pass, 1 fail", leaving out the zeros; to free. */
char *tally_text(const size_t *counts, const char *const *words, size_t length);

#endif
