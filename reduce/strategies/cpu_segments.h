/* What the cpu's strategies for ragged rows share. */
#ifndef REDUCE_CPU_SEGMENTS_H
#define REDUCE_CPU_SEGMENTS_H

#include "any_segments.h"
#include "cpu.h"

/* Once the line and the unroll are set: the threads, and `parts`, which is the number of shares. */
void cpu_choose_shares(const job *work, int64_t row_weight, recipe *chosen);

#endif
