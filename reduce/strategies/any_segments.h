/* What the GPU and the cpu strategy for ragged rows share (kernels/segments/). */
#ifndef REDUCE_ANY_SEGMENTS_H
#define REDUCE_ANY_SEGMENTS_H

#include "any_segments_tuning.h"
#include "strategy.h"

/* Declines a problem without segments. */
warp_status segments_check(const job *work);

/* In all of these, a row costs as much as `row_weight` elements. */

/* The longest that the path through the rows and their elements can be. */
int64_t segments_path_steps(const job *work, int64_t row_weight);
/* The most elements that one of `shares` can hold. */
int64_t segments_share_elements(const job *work, int64_t row_weight, int64_t shares);
void segments_arrange(const job *work, int64_t row_weight, int64_t shares, schedule *planned);

/* Room for a summary whose states have `lanes` lanes. */
int64_t segments_summary_bytes(const job *work, int64_t lanes);

#endif
