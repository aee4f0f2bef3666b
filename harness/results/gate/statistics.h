/* Decides, from the times of many processes, whether a case has become slower. */
#ifndef HARNESS_GATE_STATISTICS_H
#define HARNESS_GATE_STATISTICS_H

#include "support/median.h"

#include <stdbool.h>

enum { GATE_MOST_ROUNDS = 60 };

typedef enum decision { UNDECIDED, DECIDED_STEADY, DECIDED_SLOWER, DECIDED_NOISY } decision;

/* One case's measurements: a median from each side's process in each round. */
typedef struct trial {
    double a_ns[GATE_MOST_ROUNDS], b_ns[GATE_MOST_ROUNDS];
    size_t count;
    double stored_sigma; /* the standard error of a stored median's logarithm */
    decision decided;
    median_estimate speedup; /* with a 95% interval */
} trial;

/* Call after every round. Both decide what they can, and leave nothing undecided after
 * GATE_MOST_ROUNDS. `threshold` is a fraction of A's time. */

/* For sides that ran in turns. */
void judge_in_turns(trial *trials, size_t count, size_t rounds, double threshold);
/* For one stored time. `probe_drift` is how much longer the bandwidth probe takes than it did, as a
 * fraction. Returns the drift that was allowed for, likewise. */
double judge_against_stored(trial *trials, size_t count, size_t rounds, double threshold,
                            double probe_drift);

#endif
