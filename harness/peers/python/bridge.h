/* What scripts/peers.py calls through ctypes, so that Python libraries get the harness's own cases,
 * check, timing and result files. Rows and cases cross as JSON text. */
#ifndef PEER_BRIDGE_H
#define PEER_BRIDGE_H

#include "results/results.h"
#include "run/testbed.h"

/* One case on one device. */
typedef struct contest {
    testbed *bed;
    const bench_case *bench;
    const char *backend;
    cJSON *reported; /* the rows to keep */
    char *reply;     /* the latest text handed to Python */
} contest;

/* Gives 0, or else has recorded its failure with warp_fail. */
typedef warp_status python_call(void *context, const void *input, void *const *outputs,
                                warp_stream stream);

typedef struct python_entrant {
    const char *strategy, *plan;
    python_call *checked; /* computes the results and copies them to the outputs */
    python_call *timed;   /* only computes them */
} python_entrant;

typedef void case_handler(contest *match, const char *case_json);

#pragma GCC visibility push(default)

/* Takes a run's command line, calls `handler` for each case and device, and prints and writes the
 * rows that it reports. */
exit_code bridge_main(int argc, char **argv, case_handler *handler);

/* A list of the entrants' rows, then ours under `auto` if asked for, valid until the next call.
 * NULL if the device is lost. */
const char *bridge_trial(contest *match, const python_entrant *entrants, size_t count,
                         bool with_auto);
void bridge_report(contest *match, const char *row_json);
/* Reports a skip, or with `failed` an error. */
void bridge_report_absent(contest *match, const char *strategy, bool failed, const char *reason);
warp_status bridge_fail(const char *message);

#pragma GCC visibility pop

/* To free. */
char *contest_describe(const contest *match);

#endif
