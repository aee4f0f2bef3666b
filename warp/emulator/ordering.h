/* Happens-before. Within a cluster it follows from the times of barriers; beyond, from releases
 * that the thread, or one that it synchronised with, has acquired. */
#ifndef EMULATOR_ORDERING_H
#define EMULATOR_ORDERING_H

#include "state.h"

/* Whether the stamped access happens before what the running thread does now. */
bool happened_before(stamp earlier);

void order_lanes(gpu_warp *warp, warp_mask lanes);
void order_block(gpu_block *block);
void order_cluster(gpu_cluster *cluster);

void order_acquire(const void *address);
/* A read-modify-write carries on the releases before it at that address; a store starts anew. */
void order_release(const void *address, bool carries_on);

#endif
