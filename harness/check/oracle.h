/* Summarises every row of an input, in threads and within a memory budget. */
#ifndef HARNESS_ORACLE_H
#define HARNESS_ORACLE_H

#include "check/rule.h"

typedef struct oracle {
    layout matrix;
    int op_count;
    question questions[REDUCE_MAX_OPS];
    /* A row has `row_width` summaries in a run, those of op i from starts[i]. */
    int starts[REDUCE_MAX_OPS], row_width;
    /* NULL for a user's op, and for one that shares the summaries of an earlier op. */
    const rule *summarisers[REDUCE_MAX_OPS];
    /* Those of all rows, if they fit the budget. Otherwise rows are ragged, or many and short, and
     * each visit summarises them anew. */
    summary *kept;
    const void *storage;
} oracle;

oracle oracle_create(const bench_case *bench, size_t budget_bytes);
void oracle_destroy(oracle *answers);

/* Takes up a data set, which must stay in place until the last visit. */
void oracle_read(oracle *answers, const void *storage);

/* Rows first + steps[i], for i below `count`, and their summaries. */
typedef struct row_batch {
    int64_t first;
    const int64_t *steps;
    int count;
    const summary *summaries;
} row_batch;

/* Calls overlap, and come in any order. */
typedef void row_visitor(void *context, const row_batch *rows);
void oracle_visit(const oracle *answers, row_visitor *visit, void *context);

#endif
