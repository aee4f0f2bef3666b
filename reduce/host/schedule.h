/* What an execution launches: the kernels' argument and their shapes. */
#ifndef REDUCE_SCHEDULE_H
#define REDUCE_SCHEDULE_H

#include "job.h"

#define PARAMS_AXES (REDUCE_MAX_RANK + 1)
#include "../kernels/params.h"

typedef struct schedule {
    /* [1] serves an input that starts on a multiple of `alignment_bytes`, and [0] any other. */
    reduce_params params[2];
    int64_t alignment_bytes;
    warp_launch_shape launches[REDUCE_MAX_LAUNCHES];
    /* The scratch that it needs. */
    int64_t counter_count, partial_bytes, workspace_bytes;
} schedule;

/* Fills in what all strategies share: counts and axes. */
void schedule_start(const job *work, const layout *shape, schedule *started);
/* What both columns walks need, with `fold` rows side by side. */
void schedule_columns(const layout *shape, int64_t fold, reduce_params *params);
divisor divisor_of(int64_t value);
/* A GPU launch of `blocks` blocks, or as many as a grid holds in whole clusters. */
warp_launch_shape gpu_launch(const job *work, int64_t blocks, int64_t threads, int64_t cluster);

#endif
