/* Finding, opening and describing devices. */
#include "gpu_loader.h"
#include "gpu_model.h"
#include "host_queue.h"
#include "require.h"

#include <stdlib.h>

const char *warp_backend_name(warp_backend backend) {
    static const char *const names[WARP_BACKEND_END] = {
        [WARP_CUDA] = "cuda",   [WARP_HIP] = "hip",     [WARP_CPU] = "cpu",
        [WARP_EMU32] = "emu32", [WARP_EMU64] = "emu64",
    };
    return (size_t)backend < WARP_BACKEND_END ? names[backend] : NULL;
}

const char *warp_feature_name(warp_feature feature) {
    static const char *const names[WARP_FEATURE_END] = {
        [WARP_FEATURE_WARPS] = "warps",       [WARP_FEATURE_LAUNCH] = "launch",
        [WARP_FEATURE_TIMING] = "timing",     [WARP_FEATURE_GRAPHS] = "graphs",
        [WARP_FEATURE_CLUSTERS] = "clusters", [WARP_FEATURE_COUNTERS] = "counters",
    };
    return (size_t)feature < WARP_FEATURE_END ? names[feature] : NULL;
}

/* NULL, with a message, if the backend is absent. */
static const backend_calls *calls_of(warp_backend backend) {
    switch (backend) {
    case WARP_CUDA:
    case WARP_HIP: {
        const gpu_module *module = gpu_module_load(backend);
        return module ? module->card : NULL;
    }
    case WARP_CPU:
        return &cpu_backend;
    case WARP_EMU32:
    case WARP_EMU64:
        return &emulator_backend;
    default:
        warp_fail(WARP_INVALID_ARGUMENT, "there is no backend number %d", (int)backend);
        return NULL;
    }
}

int warp_device_count(warp_backend backend) {
    const backend_calls *calls = calls_of(backend);
    return calls ? calls->count() : 0;
}

static warp_status open_copy_of(const warp_device *outline, warp_device **opened) {
    warp_device *device = malloc(sizeof *device);
    if (!device)
        return out_of_host_memory();
    *device = *outline;
    warp_status status = device->calls->open(device);
    if (status != WARP_OK) {
        free(device);
        return status;
    }
    if (device->queue)
        device->features |= feature_bit(WARP_FEATURE_LAUNCH) | feature_bit(WARP_FEATURE_GRAPHS);
    *opened = device;
    return WARP_OK;
}

warp_status warp_device_open(warp_backend backend, int index, warp_device **device) {
    REQUIRE(device != NULL);
    *device = NULL;
    REQUIRE((size_t)backend < WARP_BACKEND_END);
    const backend_calls *calls = calls_of(backend);
    int count = calls ? calls->count() : 0;
    if (count == 0)
        return WARP_NO_DEVICE;
    if (index < 0 || index >= count)
        return warp_fail(WARP_NO_DEVICE, "there is no %s device %d: the last is %d",
                         warp_backend_name(backend), index, count - 1);
    warp_device outline = {.calls = calls,
                           .queue = calls->queue ? calls->queue : &host_queue,
                           .info = {.backend = backend, .index = index}};
    return open_copy_of(&outline, device);
}

warp_status warp_device_open_target(const char *target, warp_device **device) {
    REQUIRE(device != NULL);
    *device = NULL;
    REQUIRE(target != NULL);
    warp_device outline = {0};
    WARP_TRY(gpu_model_backend(target, &outline.info.backend));
    WARP_TRY(gpu_model_describe(target, &outline));
    const gpu_module *module = gpu_module_load(outline.info.backend);
    if (!module)
        return WARP_NO_DEVICE;
    outline.calls = module->target;
    return open_copy_of(&outline, device);
}

void warp_device_close(warp_device *device) {
    if (device && device->calls->close)
        device->calls->close(device);
    free(device);
}

const warp_device_info *warp_device_describe(const warp_device *device) {
    return device ? &device->info : NULL;
}

bool warp_device_supports(const warp_device *device, warp_feature feature) {
    return device && (size_t)feature < WARP_FEATURE_END && device->features & feature_bit(feature);
}
