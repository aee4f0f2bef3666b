/* One device's or target's part of a run: from its jobs to rows at the run's outlet. */
#ifndef HARNESS_SITE_H
#define HARNESS_SITE_H

#include "run/placement.h"
#include "run/supervisor/run.h"

typedef struct site {
    const char *name; /* a backend or a target */
    int stage;
    bool is_gpu;   /* if it is absent, the cases that `auto` brought here leave no rows */
    bool demanded; /* on the command line, so that its absence is not just a skip */
    placement seat;
    char *label;  /* "cuda", or "cuda (rank 2 on node7, device 1)" */
    cJSON *marks; /* members for its device and each row; none in a run on one device */
} site;

/* Frees the jobs. False if the site is absent. */
bool site_run(run *whole, const site *where, job_list list);

#endif
