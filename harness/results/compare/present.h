#ifndef HARNESS_PRESENT_H
#define HARNESS_PRESENT_H

#include "results/compare/comparison.h"
#include "results/sheet.h"

typedef struct presentation {
    const char *name_a, *name_b;
    const char *remark; /* may be NULL */
    const char *const *paths;
    size_t path_count;
} presentation;

/* Prints the table and its summary, writes the files, and gives the command's exit code. */
exit_code present_comparison(const comparison *outcome, presentation how);

/* Borrows the outcome and its document. */
sheet sheet_of_comparison(const comparison *outcome, const cJSON *document, presentation how);

/* Its list is left empty, for the records to fill. */
cJSON *comparison_document(const comparison *outcome);
record_list comparison_records(const comparison *outcome);
/* Of the speed-ups; NaN if `*count` is 0. */
double comparison_geometric_mean(const comparison *outcome, size_t *count);
/* "agree", "differ", or "" where a side has no answer. */
const char *pairing_answers(const pairing *pair);
/* B's row if there is one. */
const result_row *pairing_row(const pairing *pair);
/* The share of its own device's ceiling that a row reaches in `ns`; NaN if unknown. */
double ceiling_share(const result_row *row, double ns);

#endif
