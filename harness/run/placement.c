#include "run/placement.h"

#include "run/topology.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* The user or a scheduler may have made a choice already, which the number then counts in. */
static char *choose_among(const char *visible, int number) {
    if (!visible)
        return text_format("%d", number);
    for (; number > 0; number--) {
        visible += strcspn(visible, ",");
        visible += *visible == ',';
    }
    return text_format("%.*s", (int)strcspn(visible, ","), visible);
}

void placement_hide_other_gpus(const placement *where, warp_backend backend) {
    if (where->gpu == ANY_GPU)
        return;
    /* HIP reads CUDA's variable where its own is not set. */
    static const char cuda_variable[] = "CUDA_VISIBLE_DEVICES";
    const char *variable = backend == WARP_HIP ? "HIP_VISIBLE_DEVICES" : cuda_variable;
    char *chosen = choose_among(getenv(getenv(variable) ? variable : cuda_variable), where->gpu);
    setenv(variable, chosen, 1);
    free(chosen);
}

void placement_move_near(const placement *where, const warp_device *device) {
    cpu_set_t own;
    if (CPU_COUNT(&where->node_cpus) == 0 || sched_getaffinity(0, sizeof own, &own) != 0)
        return;
    sched_setaffinity(0, sizeof where->node_cpus, &where->node_cpus);
    neighbourhood *near = neighbourhood_find(warp_device_describe(device)->pci_bus_id);
    sched_setaffinity(0, sizeof own, &own);
    neighbourhood_enter(near);
    neighbourhood_free(near);
}
