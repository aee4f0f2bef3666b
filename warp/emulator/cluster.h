/* The life of a cluster's blocks, warps and threads. Their storage is reused within a launch. */
#ifndef EMULATOR_CLUSTER_H
#define EMULATOR_CLUSTER_H

#include "state.h"

/* All its lanes are ready. */
gpu_cluster *cluster_start(uint32_t index);
void cluster_retire(gpu_cluster *cluster);
/* Gives back what the launch's clusters hold, ended or not. */
void clusters_release(void);

/* NULL if no lane is polling. */
gpu_warp *cluster_polling_warp(gpu_cluster *cluster);

#endif
