/* What there is to do on one backend or target: a job for each row. */
#ifndef HARNESS_JOBS_H
#define HARNESS_JOBS_H

#include "config/case.h"

typedef struct job {
    const bench_case *bench;
    size_t case_index;
    const char *strategy; /* never "all" */
    size_t group;         /* neighbours in one group differ only in strategy and constants */
    bool running;
    bool plan_alone; /* a worker died while planning this among others */
    cJSON *row;      /* once it is done */
} job;

typedef struct job_list {
    job *jobs;
    size_t count;
} job_list;

/* Appends the case's jobs; `all` becomes each of our strategies for this kind of device. */
void jobs_add(job_list *list, const case_list *cases, size_t case_index, bool has_warps);
bool job_is_waiting(const job *one);

#endif
