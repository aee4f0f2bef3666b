/* The cuda or hip backend, and its compile targets. */
#include "gpu.h"
#include "gpu_model.h"

static int gpu_count(void) {
    int count = 0;
    vendor_error error = vendor.device_count(&count);
    if (!error && count > 0)
        return count;
    (void)vendor.take_last_error();
    warp_fail(WARP_NO_DEVICE, "no %s device or driver was found (%s)", vendor.name,
              vendor.error_text(error));
    return 0;
}

static warp_status gpu_open(warp_device *device) {
    warp_device_info *info = &device->info;
    device->features = feature_bit(WARP_FEATURE_WARPS) | feature_bit(WARP_FEATURE_TIMING);
    info->vector_bytes = GPU_VECTOR_BYTES;
    /* Freeing nothing makes the context, so that a device that cannot be used fails here. */
    WARP_TRY(ON_DEVICE(device, "opening the device", vendor.free(NULL)));
    WARP_TRY(gpu_check(vendor.describe(device), "describing the device"));
    WARP_TRY(gpu_check(vendor.pci_bus_id(info->pci_bus_id, sizeof info->pci_bus_id, info->index),
                       "locating the device"));
    return gpu_compiler_identify(device);
}

static warp_status gpu_alloc(warp_device *device, size_t bytes, void **memory) {
    warp_status status = ON_DEVICE(device, "allocating", vendor.alloc(memory, bytes));
    if (status != WARP_OUT_OF_MEMORY)
        return status;
    return warp_fail(status, "cannot allocate %zu bytes of the %zu on %s", bytes,
                     device->info.memory_bytes, device->info.name);
}

static void gpu_free(warp_device *device, void *memory) {
    ON_DEVICE(device, "freeing", vendor.free(memory));
}

static warp_status gpu_load(warp_module *module) {
    vendor_module loaded = NULL;
    WARP_TRY(
        ON_DEVICE(module->device, "loading a module", vendor.load(&loaded, module->image.data)));
    module->handle = loaded;
    return WARP_OK;
}

static void gpu_unload(warp_module *module) {
    ON_DEVICE(module->device, "unloading a module", vendor.unload(module->handle));
}

static warp_status gpu_find_kernel(warp_kernel *kernel) {
    vendor_kernel handle = NULL;
    gpu_visit visit = gpu_enter(kernel->module->device);
    if (!visit.error)
        visit.error = vendor.get_kernel(&handle, kernel->module->handle, kernel->name);
    kernel->handle = handle;
    warp_status prepared = visit.error ? WARP_OK : vendor.prepare_kernel(kernel);
    WARP_TRY(gpu_leave(visit, kernel->name));
    return prepared;
}

static warp_status gpu_occupancy(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                 uint32_t *blocks_per_processor) {
    int blocks = 0;
    WARP_TRY(ON_DEVICE(kernel->module->device, kernel->name,
                       vendor.occupancy(&blocks, kernel->handle, (int)threads, shared_bytes)));
    *blocks_per_processor = (uint32_t)blocks;
    return WARP_OK;
}

static warp_status gpu_launch(const warp_kernel *kernel, warp_launch_shape shape,
                              const void *params, size_t params_bytes, warp_stream stream) {
    (void)params_bytes;
    const warp_device *device = kernel->module->device;
    size_t free_shared_bytes =
        device->info.max_block_shared_bytes - kernel->resources.static_shared_bytes;
    if (shape.blocks > device->info.max_grid_blocks || shape.threads > kernel->max_threads ||
        shape.shared_bytes > free_shared_bytes)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s: %u blocks, %u threads and %zu shared bytes are past the limits of "
                         "%u, %u and %zu",
                         kernel->name, shape.blocks, shape.threads, shape.shared_bytes,
                         device->info.max_grid_blocks, kernel->max_threads, free_shared_bytes);
    void *arguments[] = {(void *)params};
    return ON_DEVICE(device, kernel->name, vendor.launch(kernel->handle, shape, arguments, stream));
}

static warp_status target_find_kernel(warp_kernel *kernel) {
    return vendor_compiler.read_kernel(kernel);
}

static const backend_calls card_calls = {
    .queue = &gpu_queue,
    .count = gpu_count,
    .open = gpu_open,
    .alloc = gpu_alloc,
    .free = gpu_free,
    .compile = gpu_compile,
    .load = gpu_load,
    .unload = gpu_unload,
    .find_kernel = gpu_find_kernel,
    .occupancy = gpu_occupancy,
    .launch = gpu_launch,
};

static const backend_calls target_calls = {
    .open = gpu_compiler_identify,
    .compile = gpu_compile,
    .find_kernel = target_find_kernel,
};

__attribute__((visibility("default")))
const gpu_module warp_gpu_module = {&card_calls, &target_calls};
