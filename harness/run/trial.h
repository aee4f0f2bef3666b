/* From the subjects of one case to their rows. */
#ifndef HARNESS_TRIAL_H
#define HARNESS_TRIAL_H

#include "run/testbed.h"

typedef warp_status segments_call(void *context, const void *input, const int64_t *offsets,
                                  void *const *outputs, warp_stream stream);

typedef struct entrant {
    subject callee;
    segments_call *execute_segments; /* takes the place of callee.execute in a segmented case */
    /* Optional: its own case, where that has other constants or another kernel than the trial's. */
    const bench_case *bench;
    cJSON *row;                      /* from row_create; trial_run concludes it */
    const char *const *output_paths; /* NULL, or a .npy path for each op */
    /* Optional: called before each checked call and each sample, never inside a measured time. */
    void (*on_turn)(void *context);
    void *context;
    /* Optional: what to time instead of callee.execute, with the same context. For a library that
     * returns its own buffer, whose copy into `outputs` only the check needs. */
    warp_status (*timed_execute)(void *context, const void *input, void *const *outputs,
                                 warp_stream stream);
} entrant;

/* Checks the entrants on one set of buffers, times in turns those that pass, and checks again.
 * Whatever goes wrong ends up in the rows, but for one thing: the result is a failure if the device
 * is lost to this process. The rows then mean nothing, and the entrant whose turn came last is the
 * cause. */
warp_status trial_run(testbed *bed, const bench_case *bench, const entrant *entrants, size_t count);

#endif
