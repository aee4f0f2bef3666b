/* Samples several subjects in turns, until their medians are known well enough. */
#ifndef HARNESS_SAMPLER_H
#define HARNESS_SAMPLER_H

#include "run/timing/stopwatch.h"

/* Six are the fewest that give a median a 95% interval. */
enum { MIN_SAMPLES = 6, MIN_PRECISE_SAMPLES = 24, MAX_SAMPLES = 600 };

typedef struct sampling_limits {
    double precision; /* half the median's interval, over the median */
    double max_ns;    /* for each subject, emptying the caches included */
} sampling_limits;

#define DEFAULT_SAMPLING_LIMITS ((sampling_limits){.precision = 0.01, .max_ns = 0.25e9})

typedef struct series {
    /* Given; the rest starts as zero. */
    subject callee;
    void (*on_turn)(void *context); /* optional; called before each sample, outside its time */
    void *context;

    warp_status status;
    char *failure; /* the message, to free, unless the status is OK */
    double samples_ns[MAX_SAMPLES];
    size_t sample_count;
    pace learnt;
    double spent_ns;
} series;

/* A subject that fails or reaches a cap drops out; the others go on until all are precise. */
void sample_in_turns(stopwatch *watch, const workload *load, sampling_limits limits, series *all,
                     size_t count);

#endif
