/* The offsets of ragged rows. */
#ifndef HARNESS_SEGMENTS_H
#define HARNESS_SEGMENTS_H

#include "config/case.h"

/* Both write problem.segment_count + 1 offsets. Drawn rows have the spec's fewest_elements. */

/* The case's own, listed or drawn. */
void segments_write(const bench_case *bench, int64_t *offsets);
/* Others for the same problem, which leave out both ends of the input where there is room. */
void segments_write_others(const bench_case *bench, int64_t *offsets);

#endif
