/* One line on standard error, redrawn in place; nothing unless that is a terminal. */
#ifndef HARNESS_PROGRESS_H
#define HARNESS_PROGRESS_H

#include "run/supervisor/jobs.h"

typedef struct progress {
    const char *site;
    double drawn_ns;
    /* The pace counts from the first finished row, which has waited for probes and compilers. */
    double paced_from_ns, paced_from_weight;
    bool wanted, visible;
} progress;

progress progress_begin(const char *site);
/* "cpu: 12 of 40, about 20 s left" */
void progress_draw(progress *line, const job_list *list);
/* Before anything else is printed. */
void progress_clear(progress *line);

#endif
