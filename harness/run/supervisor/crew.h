/* The workers of one site: hands them jobs, collects the rows, and replaces any that dies. */
#ifndef HARNESS_CREW_H
#define HARNESS_CREW_H

#include "run/supervisor/child.h"
#include "run/supervisor/jobs.h"

enum { MAX_WORKERS = 16 };

typedef enum hand_state { HAND_STARTING, HAND_IDLE, HAND_BUSY, HAND_LEAVING } hand_state;

typedef struct hand {
    child process;
    hand_state state;
    job **batch;
    size_t batch_count, unfinished_count;
} hand;

typedef struct crew {
    /* Given; the rest starts as zero. */
    const char *site; /* a backend or a compile target */
    const placement *seat;
    const run_options *options;
    const agenda *plan;
    job_list list;
    bool side_by_side; /* several workers may run at once */

    cJSON *device;       /* the caller's to free; NULL until a worker has opened it */
    warp_status refusal; /* why no worker can start, once that is so */
    char *refusal_reason;
    bool bad_input; /* the library refused a job's problem or constants */

    hand hands[MAX_WORKERS];
    size_t first_waiting; /* no job before it waits */
    int failed_starts;
} crew;

/* Does what is due, waiting a fraction of a second at most. False when no worker is left and none
 * is needed: every job then has its row. */
bool crew_step(crew *team);
/* Kills any worker that is left. */
void crew_disband(crew *team);

#endif
