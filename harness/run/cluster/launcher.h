/* Notices mpirun and srun, without MPI. */
#ifndef HARNESS_LAUNCHER_H
#define HARNESS_LAUNCHER_H

#include "run/cluster/mpi_calls.h"

#include <warp_runtime.h>

/* Set to anything, it makes each copy of the program run on its own. */
#define NO_MPI_VARIABLE "REDUCE_BENCH_NO_MPI"

/* How many copies of the program were started together; 1 without a launcher. */
int launcher_rank_count(void);
/* Loads and starts MPI. Fails unless that joins all those copies. */
warp_status launcher_start_mpi(const mpi_calls **calls, rank_place *place);
/* A failure that says why the copies cannot work together, and what to do. */
warp_status launcher_refuse(const char *cause);

#endif
