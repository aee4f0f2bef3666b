/* One backend's or target's part of a run: from its jobs to rows in the table and the document. */
#ifndef HARNESS_SITE_H
#define HARNESS_SITE_H

#include "run/supervisor/agenda.h"
#include "run/supervisor/jobs.h"

typedef struct run {
    const run_options *options;
    const agenda *plan;
    cJSON *document;
    size_t row_counts[ROW_STATUS_END];
    size_t excused_count; /* of the failures and errors, those of peers */
    exit_code outcome;    /* so far */
} run;

typedef struct site {
    const char *name;
    bool is_gpu;   /* if it is absent, the cases that `auto` brought here leave no rows */
    bool demanded; /* on the command line, so that its absence is not just a skip */
} site;

/* Frees the jobs. False if the site is absent. */
bool site_run(run *whole, site where, job_list list);

#endif
