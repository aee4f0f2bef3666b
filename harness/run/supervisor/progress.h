/* One line on standard error, redrawn in place; nothing unless that is a terminal. */
#ifndef HARNESS_PROGRESS_H
#define HARNESS_PROGRESS_H

#include "run/supervisor/jobs.h"

typedef struct progress {
    const char *site;
    double began_ns, drawn_ns;
    bool wanted, visible;
} progress;

progress progress_begin(const char *site);
/* "cpu: 12 of 40, about 20 s left" */
void progress_draw(progress *line, const job_list *list);
/* Before anything else is printed. */
void progress_clear(progress *line);

#endif
