/* The host's processors, and which of them are near a GPU. */
#ifndef HARNESS_TOPOLOGY_H
#define HARNESS_TOPOLOGY_H

#include <cjson/cJSON.h>
#include <sched.h>

/* The hardware threads that this thread may run on. */
size_t topology_usable_threads(void);
/* {cpu, packages, numa_nodes, cores, threads, usable_threads, memory_bytes, system} */
cJSON *topology_describe(void);

/* Binds this thread, and so the processes that it starts, to one of `count` parts of `cpus`, cut
 * along packages, caches and cores. */
void topology_bind_to_share(const cpu_set_t *cpus, int part, int count);
/* Adds the processors that this thread may run on, as "bound_cpus": "0-15,32-47". */
void topology_add_binding(cJSON *device);

/* The processors near a PCI device, less those that `taskset` or a cgroup forbids. */
typedef struct neighbourhood neighbourhood;

/* NULL if the device is unknown or none are left. The other calls accept NULL. */
neighbourhood *neighbourhood_find(const char *pci_bus_id);
void neighbourhood_free(neighbourhood *near);
const char *neighbourhood_cpus(const neighbourhood *near); /* "0-15,32-47" */
/* Bind the calling thread there, and give it back its former processors. */
void neighbourhood_enter(const neighbourhood *near);
void neighbourhood_leave(const neighbourhood *near);

#endif
