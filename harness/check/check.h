/* Decides whether a reduction is right, whoever wrote it. */
#ifndef HARNESS_CHECK_H
#define HARNESS_CHECK_H

#include "config/case.h"

/* Something under test: one of our plans, or a peer. */
typedef struct subject {
    warp_status (*execute)(void *context, const void *input, void *const *outputs,
                           warp_stream stream);
    void *context;
    /* Optional: takes the place of warp_stream_wait after each call. `execute` itself must not wait
     * for a foreign subject, since the check queues work of its own right behind the call. */
    warp_status (*wait)(void *context, warp_stream stream);
    int64_t extra_chain;
    bool repeatable;
    /* For peers, which promise less: leaves out the probes with NaN, infinities, signed zeros and
     * extreme ranges, and takes any NaN for the one bit pattern. */
    bool ordinary_values_only;
    /* A user's kernel: work left on another stream, or a remembered answer, must fail. */
    bool foreign;
} subject;

/* `execute` for one of our plans without segments. */
static inline warp_status subject_execute_plan(void *plan, const void *input, void *const *outputs,
                                               warp_stream stream) {
    return reduce_execute(plan, input, outputs, stream);
}

typedef struct verdict {
    bool passed;
    unsigned runs;     /* how often the check has executed the subject */
    char reason[2048]; /* on failure: the data set, the first wrong index and both values */
    /* The rest describes the case's own data. */
    uint64_t input_hash, output_hash;
    double error, bound, error_ulps;                 /* of the output that uses most of its bound */
    int64_t nonfinite_inputs, first_nonfinite_input; /* -1 if none */
    int64_t nonfinite_outputs, first_nonfinite_output;
} verdict;

/* One problem's guarded buffers on one device, shared by all its subjects. */
typedef struct workbench workbench;

/* OUT_OF_MEMORY, giving both sizes, if the case is too big for the device. */
warp_status workbench_create(warp_device *device, warp_stream stream, const bench_case *bench,
                             workbench **result);
void workbench_destroy(workbench *work);
const void *workbench_input(const workbench *work); /* the first element, on the device */
void *const *workbench_outputs(const workbench *work);
/* On the device; NULL without segments. The address is fixed, but the check changes the values. */
const int64_t *workbench_offsets(const workbench *work);

/* Both make each data set once for all subjects. statuses[i] is subject i's own failure to execute,
 * with the message in its verdict's reason; the return value is a failure of the check itself. */

/* The probes, then the case's own data, which stays in the input for timing. */
warp_status check_before_timing(workbench *work, const subject *subjects, size_t count,
                                verdict *verdicts, warp_status *statuses);
/* Changed data, for the subjects that have passed so far; catches stale scratch. */
warp_status check_after_timing(workbench *work, const subject *subjects, size_t count,
                               verdict *verdicts, warp_status *statuses);

/* Between the two checks: runs the subject and writes op i's output to paths[i] as .npy. */
warp_status workbench_save_outputs(workbench *work, const subject *subject,
                                   const char *const *paths);

#endif
