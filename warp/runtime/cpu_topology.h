/* The cores that this process may use, and which of them each thread of a launch takes. */
#ifndef WARP_CPU_TOPOLOGY_H
#define WARP_CPU_TOPOLOGY_H

#include "backend.h"

typedef struct cpu_topology cpu_topology;

/* Fills in name, processors, cache_bytes and memory_bytes. */
warp_status cpu_topology_open(warp_device_info *info, cpu_topology **topology);
void cpu_topology_close(cpu_topology *topology);

/* The core on which the calling thread is now. */
unsigned cpu_topology_current_core(const cpu_topology *topology);
/* Binds the calling thread, a launch's `worker`, away from the launching thread's core and from the
 * other workers. It costs nothing when the thread is already there. */
void cpu_topology_place_worker(const cpu_topology *topology, unsigned launching_core,
                               unsigned worker);

#endif
