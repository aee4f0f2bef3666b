#include "launch.h"

#include "cluster.h"
#include "cpu_isa.h"
#include "fault.h"
#include "fiber.h"
#include "memory.h"
#include "scheduler.h"

#include <stdlib.h>
#include <string.h>

running_state running;
static pthread_mutex_t running_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct launch_memory {
    struct launch_memory *next;
    max_align_t data[];
} launch_memory;

void *launch_alloc(size_t bytes) {
    launch_memory *memory = or_out_of_memory(calloc(1, sizeof *memory + bytes));
    memory->next = running.launch->memory;
    running.launch->memory = memory;
    return memory->data;
}

static void require_at_most(size_t wanted, size_t limit, const char *what) {
    if (wanted > limit)
        fault_lanes(NULL, 0, NULL, "a launch with %zu %s, past the limit of %zu", wanted, what,
                    limit);
}

static void check_limits(const gpu_launch *launch, size_t params_bytes) {
    const warp_device_info *info = &launch->kernel->module->device->info;
    const warp_emulated_kernel *code = launch->code;
    require_at_most(code->max_threads, info->max_block_threads, "threads as its bound");
    require_at_most(launch->shape.threads, code->max_threads, "threads in a block");
    require_at_most(launch->shape.blocks, info->max_grid_blocks, "blocks");
    require_at_most(launch->shape.shared_bytes, info->max_block_shared_bytes,
                    "bytes of dynamic shared memory");
    require_at_most(code->cluster_blocks, MAX_CLUSTER_BLOCKS, "blocks in a cluster");
    require_at_most(code->params_bytes, MAX_PARAMS_BYTES, "bytes of parameters");
    if (!code->cluster_blocks || launch->shape.blocks % code->cluster_blocks)
        fault_lanes(NULL, 0, NULL,
                    "a launch with %u blocks, which do not make whole clusters of %u",
                    launch->shape.blocks, code->cluster_blocks);
    if (params_bytes < code->params_bytes)
        fault_lanes(NULL, 0, NULL,
                    "a launch with %zu bytes of parameters, where the kernel takes %u",
                    params_bytes, code->params_bytes);
}

static void run_until_fault(gpu_launch *launch, const void *params, size_t params_bytes) {
    if (setjmp(launch->abandon))
        return;
    check_limits(launch, params_bytes);
    if (launch->code->params_bytes)
        memcpy(launch->params, params, launch->code->params_bytes);
    launch->device->counters.launches++;
    scheduler_run_grid();
}

static void clean_up(gpu_launch *launch) {
    clusters_release();
    for (region *memory = launch->device->allocations; memory; memory = memory->next)
        region_forget_accesses(memory);
    for (launch_memory *memory = launch->memory, *next; memory; memory = next) {
        next = memory->next;
        free(memory);
    }
    if (launch->fault.status == WARP_OK)
        fibers_trim(launch->device);
    else
        fibers_discard(launch->device);
}

warp_status emulator_launch(const warp_kernel *kernel, warp_launch_shape shape, const void *params,
                            size_t params_bytes, warp_stream stream) {
    (void)stream;
    const warp_device *device = kernel->module->device;
    const uint32_t lanes = device->info.warp_lanes;
    gpu_launch launch = {.device = device->state,
                         .kernel = kernel,
                         .code = kernel->handle,
                         .shape = shape,
                         .lanes = lanes,
                         .block_warps = (shape.threads - 1) / lanes + 1,
                         .array_count = 1};
    pthread_mutex_lock(&running_lock);
    pthread_mutex_lock(&launch.device->lock);
    running = (running_state){.launch = &launch};
    /* A fiber keeps the mode that it was made in, through later launches too. */
    const uint64_t callers_mode = enter_standard_float_mode();
    run_until_fault(&launch, params, params_bytes);
    leave_standard_float_mode(callers_mode);
    warp_status status = launch.fault.status == WARP_OK ? WARP_OK : fault_explain(&launch);
    clean_up(&launch);
    running = (running_state){0};
    pthread_mutex_unlock(&launch.device->lock);
    pthread_mutex_unlock(&running_lock);
    return status;
}
