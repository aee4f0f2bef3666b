/* Brings the other ranks' rows into rank 0's ledger. */
#ifndef HARNESS_RELAY_H
#define HARNESS_RELAY_H

#include "run/supervisor/run.h"

/* On the other ranks. Each row leaves when it is finished, so that it outlives its rank. */
extern const outlet relay_outlet;
void relay_finish(run *whole);

/* On rank 0, after its own share. The unfinished cases of a rank that falls silent become errors.
 */
void relay_gather(run *whole);

#endif
