/* Takes one sample of one call's time: by the host's clock on cpu, by events on a GPU. */
#ifndef HARNESS_STOPWATCH_H
#define HARNESS_STOPWATCH_H

#include "check/check.h"
#include "run/timing/instruments.h"

/* What a subject is called on. */
typedef struct workload {
    const void *input;
    void *const *outputs;
    bool cold_cache;
    memory_range ranges[2 + REDUCE_MAX_OPS]; /* all that it reads and writes */
    size_t range_count;
} workload;

/* What the stopwatch has learnt about one subject on one workload. */
typedef struct pace {
    bool brief;           /* so that a hot sample is worth a call to warm up */
    uint32_t batch_calls; /* cpu: the calls that a sample averages */
    uint32_t hold_cycles; /* GPU: for how long the stream is held */
    bool blocking;        /* GPU: the call waits for the stream, so holding it does not help */
    size_t dropped_samples;
} pace;

typedef struct stopwatch {
    instruments tools;
    warp_stream stream;
    warp_event *held, *start, *stop; /* NULL on cpu */
    double best_cycles_per_ns;       /* the fastest that the GPU has been seen to run */
} stopwatch;

/* Close it after a failure too. */
warp_status stopwatch_open(warp_device *device, warp_stream stream, stopwatch *watch);
void stopwatch_close(stopwatch *watch);

/* Runs the subject untimed, so that its code is loaded, and sets its pace. */
warp_status stopwatch_warm_up(stopwatch *watch, const workload *load, const subject *callee,
                              pace *learnt);
/* Drops spoilt samples until it has a good one. */
warp_status stopwatch_sample(stopwatch *watch, const workload *load, const subject *callee,
                             pace *learnt, double *call_ns);

#endif
