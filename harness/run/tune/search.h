/* The search for one problem's fastest strategy and constants. It knows nothing of devices. */
#ifndef HARNESS_SEARCH_H
#define HARNESS_SEARCH_H

#include "support/median.h"

#include <reduce.h>

enum { DEFAULT_SEARCH_BUDGET = 48, MAX_SEARCH_BUDGET = 1000 };

/* A strategy, and its constants in the order of reduce_constant_at, with 0 for none. */
typedef struct choice {
    const char *strategy;
    int64_t constants[REDUCE_MAX_CONSTANTS];
} choice;

typedef struct candidate {
    choice asked;
    /* Filled in by measuring. */
    choice planned;          /* has no strategy if the candidate was declined */
    median_estimate time_ns; /* NaN unless it was right, and timed */
} candidate;

/* Plans the candidates, checks them and times them in turns. A failure ends the search. */
typedef warp_status measure_candidates(void *context, candidate *field, size_t count);

typedef struct search_terms {
    choice untuned; /* what `auto` plans */
    bool has_warps;
    size_t budget; /* the most candidates to measure beside `auto`; those declined are free */
    measure_candidates *measure;
    void *context;
} search_terms;

typedef struct search_outcome {
    size_t tried_count;
    /* False if the best so far went wrong or could not be timed, which ends the search. */
    bool finished;
    size_t place;   /* of the winner, or else of that one, in the last field measured */
    double speedup; /* over `auto`, in that field */
} search_outcome;

/* The winner is `auto` itself, in place 0, unless another beats it clearly in a fresh measurement.
 */
warp_status search_run(const search_terms *terms, search_outcome *outcome);

#endif
