/* A host clock and one GPU stream on a simulated time line. Linked with --wrap, it takes the place
 * of clock_now_ns and of the runtime's launches, events and fills. */
#ifndef FAKE_GPU_H
#define FAKE_GPU_H

#include "run/timing/stopwatch.h"

typedef struct fake_gpu {
    const stopwatch *watch;
    double host_call_ns;  /* what each runtime call costs the host */
    double cycles_per_ns; /* the GPU's clock */
    bool input_is_cached; /* cleared by a read of twice the cache's size */
    double host_ns, stream_free_ns;
} fake_gpu;

extern fake_gpu gpu;

#define FAKE_EMPTY_KERNEL_NS 1500.0
/* Blocks of 512 threads read at this rate, and all others more slowly. */
#define FAKE_BEST_GB_PER_S 3000.0

void fake_gpu_reset(const stopwatch *watch);
void fake_gpu_launch(double duration_ns);
void fake_gpu_wait(void);

#endif
