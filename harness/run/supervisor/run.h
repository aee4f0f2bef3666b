/* The state of a run on one rank. */
#ifndef HARNESS_RUN_H
#define HARNESS_RUN_H

#include "run/cluster/ranks.h"
#include "run/supervisor/agenda.h"
#include "run/supervisor/ledger.h"

typedef struct run run;

/* Where finished rows go: into the ledger, or to rank 0. `stage` numbers the backend or target. */
typedef struct outlet {
    void (*begin_table)(run *whole, const cJSON *device, const job_list *list);
    void (*add_row)(run *whole, int stage, const job *one); /* takes its row */
    void (*end_table)(run *whole);
} outlet;

struct run {
    const run_options *options;
    const agenda *plan;
    ranks *team;
    int *owners; /* the rank for each chosen case; NULL if every rank runs them all */
    const outlet *out;
    ledger book;       /* rank 0's */
    exit_code outcome; /* so far, apart from what the ledger has */
};

static inline bool run_gives_to(const run *whole, size_t chosen, int rank) {
    return !whole->owners || whole->owners[chosen] == rank;
}

static inline void run_note(run *whole, exit_code outcome) {
    whole->outcome = exit_code_merge(whole->outcome, outcome);
}

#endif
