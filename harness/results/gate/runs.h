/* The two sides of a gate, and running one in a fresh process. */
#ifndef HARNESS_GATE_RUNS_H
#define HARNESS_GATE_RUNS_H

#include "results/options.h"

typedef struct contender {
    const char *program, *config;
    bool brief; /* samples briefly, and measures no ceiling */
} contender;

/* Tells the three kinds of baseline apart. A stored one gives `stored`, less the rows that --filter
 * excludes, and a contender with no program. Refuses an --out that either side reads. */
warp_status baseline_open(const tool_options *options, contender current, contender *baseline,
                          result_set *stored);

/* Gives EXIT_RIGHT if the run left results, whatever they say; if not, warp_error_message() has the
 * reason. `filter` may be NULL. A signal that ends the gate ends the run first. */
exit_code contender_run(contender side, const tool_options *options, const char *filter,
                        result_set *results);

/* How much longer reading memory takes now, as a fraction; 0 where either has no figure. */
double probe_drift(const result_set *then, const result_set *now);

#endif
