/* All that a strategy plans from: the problem in canonical form, its ops' needs and the device. */
#ifndef REDUCE_JOB_H
#define REDUCE_JOB_H

#include "constants.h"
#include "layout.h"

/* What a problem asks that only some strategies can give. */
typedef enum demand { DEMAND_SEGMENTS = 1, DEMAND_FIXED_ORDER = 2, DEMAND_SELECTION = 4 } demand;

typedef struct job {
    warp_device *device;
    const warp_device_info *hardware;
    reduce_problem problem;
    layout shape;
    constants asked;
    unsigned demands;

    int64_t element_bytes;
    int64_t result_bytes; /* of the widest op */
    int64_t index_bytes;
    bool ordered;  /* an op gives positions, or breaks ties by them */
    bool rounds;   /* an op adds floats, or is a user's, so its chains must be short */
    bool additive; /* every op's state can be merged by atomic additions */
    /* For one lane: the state's likely size, and a size that it surely fits in. */
    int64_t state_bytes, state_capacity_bytes;
    /* The widest lane that each element passes through, and the widest in the state. */
    int64_t hot_lane_bytes, widest_lane_bytes;

    /* Blocks that the device holds at once; 0 until the kernel is compiled. */
    int64_t resident_blocks;
} job;

/* Compiles each of the user's ops, to learn the size of its state. */
warp_status job_prepare(warp_device *device, const reduce_problem *problem,
                        const reduce_options *options, job *prepared);

/* Cascade levels for a lane that absorbs `steps` tiles. */
int job_levels(const job *work, int64_t steps);

#endif
