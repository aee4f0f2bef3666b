/* Consecutive cases whose kernels are all compiled, in parallel, before the first one is timed. */
#ifndef PEER_HEAT_H
#define PEER_HEAT_H

#include "peers/python/bridge.h"
#include "run/supervisor/jobs.h"

/* The plans of so many are alive at once. */
enum { HEAT_CASES = 64 };

typedef struct heat {
    bench_case cases[HEAT_CASES];
    contest contests[HEAT_CASES];
    size_t count;
    task *tasks;
    size_t task_count;
    pulse *unheard; /* tasks report to a supervisor, and here there is none */
} heat;

/* Fails only if the device is lost, when nothing on it can be released. */
warp_status heat_open(const bridge_script *script, testbed *bed, const job *jobs, size_t count,
                      heat *next);
void heat_close(heat *done);

#endif
