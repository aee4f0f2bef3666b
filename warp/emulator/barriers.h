/* Barriers of blocks and clusters. Call these when no lane of theirs is ready. */
#ifndef EMULATOR_BARRIERS_H
#define EMULATOR_BARRIERS_H

#include "state.h"

/* Each lets the threads go on if all have arrived, and faults if some never can. */
bool block_barrier_resolve(gpu_block *block);
bool cluster_barrier_resolve(gpu_cluster *cluster);

/* For a cluster that has ended: a block must outlive the others' reads of its shared memory. */
void cluster_check_exits(const gpu_cluster *cluster);

#endif
