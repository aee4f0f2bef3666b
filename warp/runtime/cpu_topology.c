#include "cpu_topology.h"

#include "cgroup.h"

#include <errno.h>
#include <hwloc.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 1024, ASSUMED_CACHE_BYTES = 32 << 20 };

struct cpu_topology {
    hwloc_topology_t hwloc;
    int core_depth;
    unsigned cores;
    unsigned core_step; /* spreads fewer threads than cores over all caches and memory channels */
};

/* With OMP_PROC_BIND or OMP_PLACES, OpenMP has narrowed this thread's mask to one place, and it
 * places the others itself. */
static bool openmp_places_threads(void) {
    return omp_get_proc_bind() != omp_proc_bind_false;
}

static warp_status count_threads(unsigned cores, double quota_cpus, uint32_t *threads) {
    const char *asked = secure_getenv("WARP_CPU_THREADS");
    if (!asked || !*asked) {
        double most = fmin(omp_get_max_threads(), fmax(1, floor(quota_cpus)));
        *threads = (uint32_t)(openmp_places_threads() ? most : fmin(most, cores));
        return WARP_OK;
    }
    char *end = NULL;
    long count = strtol(asked, &end, 10);
    if (*end || count < 1 || count > MAX_THREADS)
        return warp_fail(WARP_INVALID_ARGUMENT, "WARP_CPU_THREADS must be a number from 1 to %d",
                         MAX_THREADS);
    *threads = (uint32_t)count;
    return WARP_OK;
}

static size_t last_level_cache_bytes(hwloc_topology_t hwloc) {
    for (int depth = 0; depth < hwloc_topology_get_depth(hwloc); depth++) {
        if (!hwloc_obj_type_is_dcache(hwloc_get_depth_type(hwloc, depth)))
            continue;
        size_t bytes = 0;
        for (hwloc_obj_t cache = NULL; (cache = hwloc_get_next_obj_by_depth(hwloc, depth, cache));)
            bytes += cache->attr->cache.size;
        if (bytes)
            return bytes;
    }
    return ASSUMED_CACHE_BYTES;
}

static const char *processor_name(hwloc_topology_t hwloc) {
    for (hwloc_obj_t part = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, 0); part;
         part = part->parent) {
        const char *name = hwloc_obj_get_info_by_name(part, "CPUModel");
        if (name)
            return name;
    }
    return "CPU";
}

static warp_status survey(cpu_topology *topology, warp_device_info *info) {
    hwloc_topology_t hwloc = topology->hwloc;
    /* hwloc heeds the affinity mask only when given both flags. */
    if (hwloc_topology_set_flags(hwloc, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM |
                                            HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING) != 0 ||
        hwloc_topology_load(hwloc) != 0)
        return warp_fail(WARP_SYSTEM_ERROR, "hwloc cannot read the topology: %s", strerror(errno));
    topology->core_depth = hwloc_get_type_or_below_depth(hwloc, HWLOC_OBJ_CORE);
    topology->cores = hwloc_get_nbobjs_by_depth(hwloc, topology->core_depth);

    cgroup_limits limits = cgroup_read_limits("/proc/self/cgroup", "/sys/fs/cgroup");
    WARP_TRY(count_threads(topology->cores, limits.cpus, &info->processors));
    topology->core_step =
        topology->cores > info->processors ? topology->cores / info->processors : 1;
    snprintf(info->name, sizeof info->name, "%s", processor_name(hwloc));
    info->cache_bytes = last_level_cache_bytes(hwloc);
    double installed_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    info->memory_bytes = (size_t)fmin(installed_bytes, limits.memory_bytes);
    return WARP_OK;
}

warp_status cpu_topology_open(warp_device_info *info, cpu_topology **topology) {
    cpu_topology *made = calloc(1, sizeof *made);
    if (!made || hwloc_topology_init(&made->hwloc) != 0) {
        free(made);
        return out_of_host_memory();
    }
    warp_status status = survey(made, info);
    if (status == WARP_OK)
        *topology = made;
    else
        cpu_topology_close(made);
    return status;
}

void cpu_topology_close(cpu_topology *topology) {
    hwloc_topology_destroy(topology->hwloc);
    free(topology);
}

unsigned cpu_topology_current_core(const cpu_topology *topology) {
    hwloc_obj_t part = hwloc_get_pu_obj_by_os_index(topology->hwloc, (unsigned)sched_getcpu());
    while (part && part->depth > topology->core_depth)
        part = part->parent;
    return part ? part->logical_index : 0;
}

void cpu_topology_place_worker(const cpu_topology *topology, unsigned launching_core,
                               unsigned worker) {
    static _Thread_local int bound_cpu = -1;
    unsigned index = (launching_core + worker * topology->core_step) % topology->cores;
    hwloc_cpuset_t core =
        hwloc_get_obj_by_depth(topology->hwloc, topology->core_depth, index)->cpuset;
    if (hwloc_bitmap_first(core) == bound_cpu || openmp_places_threads())
        return;
    /* If binding is forbidden, the thread runs where the system puts it. */
    hwloc_set_cpubind(topology->hwloc, core, HWLOC_CPUBIND_THREAD);
    bound_cpu = hwloc_bitmap_first(core);
}
