/* Summarises every row of an input, in threads and within a memory budget. */
#ifndef HARNESS_ORACLE_H
#define HARNESS_ORACLE_H

#include "check/rule.h"

typedef struct oracle {
    layout matrix;
    int op_count;
    question questions[REDUCE_MAX_OPS];
    /* Each op's summaries, if they fit the budget. Otherwise rows are many and short, and each
     * visit summarises them anew. */
    summary *kept;
    const void *storage;
} oracle;

oracle oracle_create(const bench_case *bench, size_t budget_bytes);
void oracle_destroy(oracle *answers);

/* Takes up a data set, which must stay in place until the last visit. */
void oracle_read(oracle *answers, const void *storage);

/* `summaries` has one entry for each of `rows`. Calls overlap, and come in any order. */
typedef void row_visitor(void *context, int op_index, const tile_edge *rows,
                         const summary *summaries);
void oracle_visit(const oracle *answers, row_visitor *visit, void *context);

#endif
