/* Where a worker is to run: which GPU, and on which processors. */
#ifndef HARNESS_PLACEMENT_H
#define HARNESS_PLACEMENT_H

#include <sched.h>
#include <warp_runtime.h>

enum { ANY_GPU = -1 };

typedef struct placement {
    int gpu;             /* its number among the visible ones, or ANY_GPU for the first */
    cpu_set_t node_cpus; /* under MPI, those of all this host's ranks; else none */
    char file_tag[32];   /* tells its saved outputs from those of other devices: "-rank3" */
} placement;

/* Before the vendor's library starts: hides the other GPUs, so that this one is device 0 to all the
 * code in the process, a peer's and a user's too, and nothing makes a context on another. */
void placement_hide_other_gpus(const placement *where, warp_backend backend);
/* Under MPI, moves this thread and those that it will start to the processors near the device. */
void placement_move_near(const placement *where, const warp_device *device);

#endif
