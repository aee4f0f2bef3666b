#include "gpu_model.h"

#include <stdio.h>
#include <string.h>

/* How a processor shares out its registers and shared memory. */
typedef struct architecture {
    warp_backend backend;
    uint32_t lanes;
    uint32_t register_files;     /* a warp's registers all lie in one */
    uint32_t registers_per_lane; /* in each file */
    uint32_t register_step;
    uint32_t shared_step_bytes;
    uint32_t reserved_shared_bytes; /* the driver's, in each block */
} architecture;

static const architecture turing = {WARP_CUDA, 32, 4, 512, 8, 256, 0};
static const architecture ampere = {WARP_CUDA, 32, 4, 512, 8, 128, 1024}; /* and later */
static const architecture gcn = {WARP_HIP, 64, 4, 256, 4, 512, 0};
static const architecture cdna2 = {WARP_HIP, 64, 4, 512, 8, 512, 0}; /* and later */
/* On RDNA a processor is a pair of compute units, as HIP counts them. */
static const architecture rdna2 = {WARP_HIP, 32, 4, 1024, 16, 512, 0};
static const architecture rdna3 = {WARP_HIP, 32, 4, 1536, 24, 512, 0};

typedef struct gpu_model {
    const char *target, *name;
    const architecture *architecture;
    uint32_t processors, processor_threads, processor_blocks;
    uint32_t processor_shared_kib, block_shared_kib;
    uint32_t cache_mib, memory_gib, clock_mhz;
    bool clusters;
} gpu_model;

static const gpu_model models[] = {
    {"sm_75", "NVIDIA T4", &turing, 40, 1024, 16, 64, 64, 4, 16, 1590, false},
    {"sm_80", "NVIDIA A100", &ampere, 108, 2048, 32, 164, 163, 40, 80, 1410, false},
    {"sm_86", "NVIDIA A40", &ampere, 84, 1536, 16, 100, 99, 6, 48, 1740, false},
    {"sm_89", "NVIDIA L40S", &ampere, 142, 1536, 24, 100, 99, 96, 48, 2520, false},
    {"sm_90", "NVIDIA H100", &ampere, 132, 2048, 32, 228, 227, 50, 80, 1980, true},
    {"sm_100", "NVIDIA B200", &ampere, 148, 2048, 32, 228, 227, 126, 180, 1965, true},
    {"sm_120", "NVIDIA RTX 5090", &ampere, 170, 1536, 24, 100, 99, 96, 32, 2407, true},
    {"gfx906", "AMD MI50", &gcn, 60, 2560, 40, 64, 64, 4, 16, 1725, false},
    {"gfx908", "AMD MI100", &gcn, 120, 2560, 40, 64, 64, 8, 32, 1502, false},
    {"gfx90a", "AMD MI210", &cdna2, 104, 2048, 32, 64, 64, 8, 64, 1700, false},
    {"gfx942", "AMD MI300X", &cdna2, 304, 2048, 32, 64, 64, 256, 192, 2100, false},
    {"gfx1030", "AMD RX 6900 XT", &rdna2, 40, 2048, 32, 128, 64, 128, 16, 2250, false},
    {"gfx1100", "AMD RX 7900 XTX", &rdna3, 48, 2048, 32, 128, 64, 96, 24, 2500, false},
};

enum { MODEL_COUNT = sizeof models / sizeof *models, MAX_BLOCK_THREADS = 1024 };

/* NULL, with a message, if there is none. */
static const gpu_model *model_of(const char *target) {
    for (size_t i = 0; i < MODEL_COUNT; i++)
        if (strcmp(models[i].target, target) == 0)
            return &models[i];
    warp_fail(WARP_INVALID_ARGUMENT, "unknown target \"%.64s\"; the targets are %s", target,
              models[0].target);
    for (size_t i = 1; i < MODEL_COUNT; i++)
        warp_fail(WARP_INVALID_ARGUMENT, "%s, %s", warp_error_message(), models[i].target);
    return NULL;
}

warp_status gpu_model_backend(const char *target, warp_backend *backend) {
    const gpu_model *model = model_of(target);
    if (!model)
        return WARP_INVALID_ARGUMENT;
    *backend = model->architecture->backend;
    return WARP_OK;
}

warp_status gpu_model_describe(const char *target, warp_device *device) {
    const gpu_model *model = model_of(target);
    if (!model)
        return WARP_INVALID_ARGUMENT;
    warp_device_info *info = &device->info;
    snprintf(info->name, sizeof info->name, "%s (model)", model->name);
    snprintf(info->target, sizeof info->target, "%s", model->target);
    info->warp_lanes = model->architecture->lanes;
    info->vector_bytes = GPU_VECTOR_BYTES;
    info->processors = model->processors;
    info->max_block_threads = MAX_BLOCK_THREADS;
    info->max_processor_threads = model->processor_threads;
    info->max_grid_blocks =
        model->architecture->backend == WARP_HIP ? AMD_MAX_GRID_BLOCKS : INT32_MAX;
    info->clock_khz = model->clock_mhz * 1000;
    info->max_block_shared_bytes = (size_t)model->block_shared_kib << 10;
    info->cache_bytes = (size_t)model->cache_mib << 20;
    info->memory_bytes = (size_t)model->memory_gib << 30;
    device->features |= feature_bit(WARP_FEATURE_WARPS) |
                        (model->clusters ? feature_bit(WARP_FEATURE_CLUSTERS) : 0);
    return WARP_OK;
}

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

warp_status gpu_model_occupancy(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                uint32_t *blocks_per_processor) {
    const gpu_model *model = model_of(kernel->module->device->info.target);
    if (!model)
        return WARP_INVALID_ARGUMENT;
    const architecture *rules = model->architecture;
    size_t block_warps = round_up(threads, rules->lanes) / rules->lanes;
    size_t warps = model->processor_threads / rules->lanes;
    size_t registers = round_up(kernel->resources.registers, rules->register_step);
    if (registers)
        warps = smaller(warps, rules->registers_per_lane / registers * rules->register_files);
    size_t blocks = smaller(model->processor_blocks, warps / block_warps);
    size_t block_bytes = round_up(shared_bytes + kernel->resources.static_shared_bytes +
                                      rules->reserved_shared_bytes,
                                  rules->shared_step_bytes);
    if (block_bytes)
        blocks = smaller(blocks, ((size_t)model->processor_shared_kib << 10) / block_bytes);
    *blocks_per_processor = (uint32_t)blocks;
    return WARP_OK;
}
