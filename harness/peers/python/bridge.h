/* What scripts/peers.py calls through ctypes, so that Python libraries get the harness's own cases,
 * check, timing and result files. Rows and cases cross as JSON text. */
#ifndef PEER_BRIDGE_H
#define PEER_BRIDGE_H

#include "results/results.h"
#include "run/worker/task.h"

/* One case on one device. */
typedef struct contest {
    testbed *bed;
    const bench_case *bench;
    const char *backend;
    task *natives; /* planned: ours and the peer modules, which enter every trial */
    size_t native_count;
    cJSON *reported; /* the rows to keep */
    char *reply;     /* the latest text handed to Python */
} contest;

/* Gives 0, or else has recorded its failure with warp_fail. It ignores the context. */
typedef warp_status python_call(void *context, const void *input, void *const *outputs,
                                warp_stream stream);

typedef struct python_entrant {
    const char *strategy, *plan;
    python_call *checked; /* computes the results and copies them to the outputs */
    python_call *timed;   /* only computes them */
    /* With segments: called before each checked call, with the same address all through a trial. */
    void (*take_offsets)(const int64_t *offsets);
} python_entrant;

typedef struct bridge_script {
    const char *const *natives; /* "auto" and peer modules' names */
    size_t native_count;
    bool with_modules; /* each backend's module too, where it was built */
    /* Gets a list of the next cases, while nothing is being timed. */
    void (*prepare)(const char *cases_json);
    void (*handle)(contest *match, const char *case_json);
} bridge_script;

#pragma GCC visibility push(default)

/* Takes a run's command line, has the script handle each case on each device, and prints and writes
 * the rows that it reports. */
exit_code bridge_main(int argc, char **argv, const bridge_script *script);

/* A list of the entrants' rows, then the natives', valid until the next call. NULL if the device is
 * lost. */
const char *bridge_trial(contest *match, const python_entrant *entrants, size_t count);
/* Writes the case's own offsets, one more than it has segments, to the host's memory. */
void bridge_offsets(const contest *match, int64_t *offsets);
void bridge_report(contest *match, const char *row_json);
/* Reports a skip, or with `failed` an error. */
void bridge_report_absent(contest *match, const char *strategy, bool failed, const char *reason);
warp_status bridge_fail(const char *message);

#pragma GCC visibility pop

cJSON *contest_describe(const contest *match);
cJSON *contest_new_row(const contest *match, const char *strategy);

#endif
