/* A worker process, as its supervisor sees it. */
#ifndef HARNESS_CHILD_H
#define HARNESS_CHILD_H

#include "run/channel.h"
#include "run/supervisor/agenda.h"

#include <sys/types.h>

typedef struct child {
    pid_t pid; /* 0 while there is none */
    channel link;
    pulse *shared;
    size_t shared_bytes;
    unsigned seen_beats;
    double silent_s;
    char *cause; /* why it is ending, if that is known before its exit status */
} child;

warp_status child_start(child *worker, const char *site, const placement *seat,
                        const run_options *options, const agenda *plan);
/* Counts `elapsed_s` against its time limit, and kills it if it has hung. */
void child_watch(child *worker, double elapsed_s);
/* Lets it end in good order. */
void child_dismiss(child *worker);
void child_kill(const child *worker);

typedef struct ending {
    bool clean;
    int job;     /* the place in its batch of what it was running, or NO_JOB */
    char *cause; /* to free */
} ending;

/* Once its channel has closed, or it has been killed. */
ending child_reap(child *worker);

#endif
