/* The offsets of ragged rows. */
#ifndef HARNESS_SEGMENTS_H
#define HARNESS_SEGMENTS_H

#include "config/case.h"

/* The shortest row that has an answer: k for top-k, 1 for extrema and indices, otherwise 0. */
int64_t segments_least_length(const reduce_problem *problem);

/* Both write problem.segment_count + 1 offsets. The input must hold that many rows of the least
 * length, and rows are drawn empty only where that is 0. */

/* The case's own, listed or drawn. */
void segments_write(const bench_case *bench, int64_t *offsets);
/* Others for the same problem, which leave out both ends of the input where there is room. */
void segments_write_others(const bench_case *bench, int64_t *offsets);

#endif
