#include "run/topology.h"

#include "support/memory.h"

#include <hwloc.h>
#include <limits.h>
#include <sys/utsname.h>

struct neighbourhood {
    hwloc_topology_t topology;
    hwloc_bitmap_t allowed, near;
    char *cpus;
};

/* NULL if hwloc cannot read this machine. Loading PCI devices opens no GPU driver. */
static hwloc_topology_t load(enum hwloc_type_filter_e pci_devices) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return NULL;
    /* Linux's own listing is enough; this plug-in would read, and leak, every vendor's names. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "pci");
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_PCI_DEVICE, pci_devices);
    if (hwloc_topology_load(topology) == 0)
        return topology;
    hwloc_topology_destroy(topology);
    return NULL;
}

static hwloc_bitmap_t allowed_cpus(hwloc_topology_t topology) {
    hwloc_bitmap_t allowed = or_exit(hwloc_bitmap_alloc());
    if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_copy(allowed, hwloc_topology_get_allowed_cpuset(topology));
    return allowed;
}

size_t topology_usable_threads(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

static void add_hardware(cJSON *host, hwloc_topology_t topology) {
    static const struct {
        const char *name;
        hwloc_obj_type_t type;
    } levels[] = {{"packages", HWLOC_OBJ_PACKAGE},
                  {"numa_nodes", HWLOC_OBJ_NUMANODE},
                  {"cores", HWLOC_OBJ_CORE},
                  {"threads", HWLOC_OBJ_PU}};
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    cJSON_AddStringToObject(host, "cpu", model ? model : "");
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        cJSON_AddNumberToObject(host, levels[i].name,
                                hwloc_get_nbobjs_by_type(topology, levels[i].type));
    cJSON_AddNumberToObject(host, "memory_bytes",
                            (double)hwloc_get_root_obj(topology)->total_memory);
}

cJSON *topology_describe(void) {
    cJSON *host = cJSON_CreateObject();
    hwloc_topology_t topology = load(HWLOC_TYPE_FILTER_KEEP_NONE);
    if (topology) {
        add_hardware(host, topology);
        hwloc_topology_destroy(topology);
    }
    cJSON_AddNumberToObject(host, "usable_threads", (double)topology_usable_threads());
    struct utsname system;
    uname(&system);
    char *text = text_format("%s %s %s", system.sysname, system.release, system.machine);
    cJSON_AddStringToObject(host, "system", text);
    free(text);
    return host;
}

void topology_bind_to_share(const cpu_set_t *cpus, int part, int count) {
    sched_setaffinity(0, sizeof *cpus, cpus);
    hwloc_topology_t topology = load(HWLOC_TYPE_FILTER_KEEP_NONE);
    if (!topology)
        return;
    hwloc_bitmap_t allowed = allowed_cpus(topology);
    hwloc_topology_restrict(topology, allowed, 0);
    hwloc_obj_t root = hwloc_get_root_obj(topology);
    hwloc_bitmap_t *shares = allocate((size_t)count, sizeof(hwloc_bitmap_t));
    if (hwloc_distrib(topology, &root, 1, shares, (unsigned)count, INT_MAX, 0) == 0)
        hwloc_set_cpubind(topology, shares[part], HWLOC_CPUBIND_THREAD);
    for (int i = 0; i < count; i++)
        hwloc_bitmap_free(shares[i]);
    free(shares);
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(topology);
}

void topology_add_binding(cJSON *device) {
    hwloc_topology_t topology = load(HWLOC_TYPE_FILTER_KEEP_NONE);
    if (!topology)
        return;
    hwloc_bitmap_t allowed = allowed_cpus(topology);
    char *list = NULL;
    if (hwloc_bitmap_list_asprintf(&list, allowed) >= 0)
        cJSON_AddStringToObject(device, "bound_cpus", list);
    free(list);
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(topology);
}

neighbourhood *neighbourhood_find(const char *pci_bus_id) {
    hwloc_topology_t topology = pci_bus_id[0] ? load(HWLOC_TYPE_FILTER_KEEP_ALL) : NULL;
    if (!topology)
        return NULL;
    neighbourhood *near = allocate(1, sizeof *near);
    near->topology = topology;
    near->allowed = allowed_cpus(topology);
    near->near = or_exit(hwloc_bitmap_alloc());
    hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(topology, pci_bus_id);
    if (device)
        hwloc_bitmap_and(near->near, near->allowed,
                         hwloc_get_non_io_ancestor_obj(topology, device)->cpuset);
    if (hwloc_bitmap_iszero(near->near) ||
        hwloc_bitmap_list_asprintf(&near->cpus, near->near) < 0) {
        neighbourhood_free(near);
        return NULL;
    }
    return near;
}

void neighbourhood_free(neighbourhood *near) {
    if (!near)
        return;
    free(near->cpus);
    hwloc_bitmap_free(near->near);
    hwloc_bitmap_free(near->allowed);
    hwloc_topology_destroy(near->topology);
    free(near);
}

const char *neighbourhood_cpus(const neighbourhood *near) {
    return near ? near->cpus : "";
}

void neighbourhood_enter(const neighbourhood *near) {
    if (near)
        hwloc_set_cpubind(near->topology, near->near, HWLOC_CPUBIND_THREAD);
}

void neighbourhood_leave(const neighbourhood *near) {
    if (near)
        hwloc_set_cpubind(near->topology, near->allowed, HWLOC_CPUBIND_THREAD);
}
