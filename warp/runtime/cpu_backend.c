/* cpu: kernels are C functions built for this very processor, and blocks are shared out among
 * OpenMP's threads. */
#include "cpu_isa.h"
#include "cpu_topology.h"
#include "host_compiler.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { ALIGNMENT_BYTES = 256, HUGE_PAGE_BYTES = 2 << 20, CACHE_LINE_BYTES = 64 };

#define COMMON_OPTIONS                                                                 \
    "-std=gnu11", "-O2", ISA_OPTIONS, "-ffp-contract=off", "-fno-math-errno",          \
        "-fno-strict-aliasing", "-fno-semantic-interposition", "-fno-stack-protector", \
        "-Werror=implicit-function-declaration", "-Wno-psabi"

static const char *const options[] = {COMMON_OPTIONS, NULL};
/* Only GCC 12 and later on x86 know these. Without them it copies wide vectors in pieces that stall
 * the loads that follow, and does not interleave independent chains. */
static const char *const tuned_options[] = {COMMON_OPTIONS,     "-mmove-max=512",
                                            "-mstore-max=512",  "-fschedule-insns",
                                            "-fsched-pressure", NULL};

static int cpu_count(void) {
    return 1;
}

static warp_status cpu_open(warp_device *device) {
    warp_device_info *info = &device->info;
    cpu_topology *topology = NULL;
    WARP_TRY(host_compiler_identify(device, tuned_options));
    WARP_TRY(cpu_topology_open(info, &topology));
    device->state = topology;
    device->features = feature_bit(WARP_FEATURE_TIMING);
    snprintf(info->target, sizeof info->target, ISA_NAME);
    info->vector_bytes = isa_vector_bytes();
    info->max_block_threads = info->processors;
    info->max_processor_threads = 1;
    info->max_grid_blocks = INT32_MAX;
    return WARP_OK;
}

static void cpu_close(warp_device *device) {
    cpu_topology_close(device->state);
}

static warp_status cpu_alloc(warp_device *device, size_t bytes, void **memory) {
    bool large = bytes >= HUGE_PAGE_BYTES;
    if (bytes > device->info.memory_bytes ||
        posix_memalign(memory, large ? HUGE_PAGE_BYTES : ALIGNMENT_BYTES, bytes) != 0)
        return warp_fail(WARP_OUT_OF_MEMORY, "cannot allocate %zu bytes of the host's %zu", bytes,
                         device->info.memory_bytes);
    if (large)
        madvise(*memory, bytes, MADV_HUGEPAGE);
    return WARP_OK;
}

static void cpu_free(warp_device *device, void *memory) {
    (void)device;
    free(memory);
}

static warp_status cpu_compile(warp_device *device, const warp_source *source, warp_blob *image) {
    (void)device;
    warp_status status = host_compiler_build(source, tuned_options, image);
    return status == WARP_COMPILE_FAILED ? host_compiler_build(source, options, image) : status;
}

static warp_status cpu_find_kernel(warp_kernel *kernel) {
    kernel->handle = host_library_symbol(kernel->module, kernel->name);
    kernel->max_threads = kernel->module->device->info.processors;
    return kernel->handle ? WARP_OK : no_such_kernel(kernel);
}

/* Each worker starts on the block of its own number, so that repeated small launches find their
 * data in the same core's cache. The remaining blocks go to whoever is free. */
static __attribute__((noinline)) void run_on_team(const cpu_topology *topology,
                                                  warp_cpu_kernel *function, const void *params,
                                                  uint32_t blocks, uint32_t threads) {
    _Alignas(CACHE_LINE_BYTES) atomic_uint handed_out = 0;
    unsigned launching_core = cpu_topology_current_core(topology);
#pragma omp parallel num_threads(threads) firstprivate(function, params, blocks)
    {
        uint32_t worker = (uint32_t)omp_get_thread_num(), team = (uint32_t)omp_get_num_threads();
        if (worker > 0)
            cpu_topology_place_worker(topology, launching_core, worker);
        uint64_t mode = enter_standard_float_mode();
        for (uint32_t block = worker; block < blocks;
             block = team + atomic_fetch_add_explicit(&handed_out, 1, memory_order_relaxed))
            function(params, block, worker);
        leave_standard_float_mode(mode);
    }
}

static warp_status cpu_launch(const warp_kernel *kernel, warp_launch_shape shape,
                              const void *params, size_t params_bytes, warp_stream stream) {
    (void)params_bytes, (void)stream;
    if (shape.blocks > INT32_MAX)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: %u blocks are past the limit of %d",
                         kernel->name, shape.blocks, INT32_MAX);
    warp_cpu_kernel *function = (warp_cpu_kernel *)kernel->handle;
    uint32_t threads = shape.threads < shape.blocks ? shape.threads : shape.blocks;
    if (threads > kernel->max_threads)
        threads = kernel->max_threads;
    if (threads > 1) {
        run_on_team(kernel->module->device->state, function, params, shape.blocks, threads);
        return WARP_OK;
    }
    uint64_t mode = enter_standard_float_mode();
    for (uint32_t block = 0; block < shape.blocks; block++)
        function(params, block, 0);
    leave_standard_float_mode(mode);
    return WARP_OK;
}

const backend_calls cpu_backend = {
    .count = cpu_count,
    .open = cpu_open,
    .close = cpu_close,
    .alloc = cpu_alloc,
    .free = cpu_free,
    .compile = cpu_compile,
    .load = host_library_load,
    .unload = host_library_unload,
    .find_kernel = cpu_find_kernel,
    .launch = cpu_launch,
};
