/* A run's devices and rows, from whichever rank: prints them, counts them, and makes the document.
 */
#ifndef HARNESS_LEDGER_H
#define HARNESS_LEDGER_H

#include "results/rows.h"
#include "run/supervisor/display.h"

enum { NO_DEVICE = -1 };

typedef struct ledger_entry {
    int stage;
    int device; /* its place among the ledger's, or NO_DEVICE */
    size_t arrival;
    const bench_case *bench;
    cJSON *row;
} ledger_entry;

/* It starts as zero. */
typedef struct ledger {
    cJSON **devices;
    size_t device_count;
    ledger_entry *entries;
    size_t entry_count;
    size_t row_counts[ROW_STATUS_END];
    size_t excused_count; /* of the failures and errors, those of peers */
    exit_code outcome;
    display table;
    bool in_table;
} ledger;

/* A row outside a table has no device, and is not printed. */
void ledger_begin_table(ledger *book, const cJSON *device, const job_list *list, bool compile);
void ledger_add(ledger *book, int stage, const job *one); /* takes its row */
void ledger_end_table(ledger *book);
/* Moves the devices and rows into the document, in the order of backends and then of the config. */
void ledger_close(ledger *book, cJSON *document);

#endif
