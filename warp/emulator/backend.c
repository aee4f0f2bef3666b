/* emu32 and emu64 as backends of the runtime. */
#include "calls.h"
#include "fiber.h"
#include "gpu_model.h"
#include "host_compiler.h"
#include "launch.h"
#include "memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_PATIENCE_STEPS (UINT64_C(1) << 30)

/* The sanitizers' calls come to the emulator, which also walks the frame pointers. The errors are
 * those that a GPU's C++ compiler would give. */
#define COMMON_OPTIONS                                                                     \
    "-std=gnu11", "-gdwarf-4", "-g1", "-ffp-contract=off", "-fsanitize=thread,alignment",  \
        "-fsanitize-coverage=trace-pc", "-fno-omit-frame-pointer", "-fno-stack-protector", \
        "-Werror=implicit-function-declaration", "-Werror=incompatible-pointer-types",     \
        "-Werror=int-conversion"
/* Lanes have diverged if they wait at different calls, so no pass may copy a call into two paths.
 * gcc lets those passes be turned off one by one. Splitting structs only slows the compile. */
#define GCC_OPTIONS                                                                          \
    "-O1", "-fno-thread-jumps", "-fno-tree-dominator-opts", "-fno-tree-ch", "-fno-tree-sra", \
        "--param=tsan-instrument-func-entry-exit=0"
#define CLANG_OPTIONS "-O0"

static const char *const *options_for(const warp_device *device) {
    static const char *const options[2][2][20] = {
        {{"-DWARP_EMULATED_LANES=32", COMMON_OPTIONS, GCC_OPTIONS},
         {"-DWARP_EMULATED_LANES=32", COMMON_OPTIONS, CLANG_OPTIONS}},
        {{"-DWARP_EMULATED_LANES=64", COMMON_OPTIONS, GCC_OPTIONS},
         {"-DWARP_EMULATED_LANES=64", COMMON_OPTIONS, CLANG_OPTIONS}}};
    return options[device->info.backend == WARP_EMU64]
                  [strstr(device->info.compiler, "clang") != NULL];
}

static int count_devices(void) {
    return 1;
}

static warp_status open_device(warp_device *device) {
    const bool is_nvidia = device->info.backend == WARP_EMU32;
    WARP_TRY(gpu_model_describe(is_nvidia ? "sm_90" : "gfx90a", device));
    /* The first call finds out which compiler it is, and so which options the second is to record.
     */
    WARP_TRY(host_compiler_identify(device, options_for(device)));
    WARP_TRY(host_compiler_identify(device, options_for(device)));
    emulator *state = calloc(1, sizeof *state);
    if (!state)
        return out_of_host_memory();
    pthread_mutex_init(&state->lock, NULL);
    state->patience_steps = DEFAULT_PATIENCE_STEPS;

    /* Allocations may add up to the card's memory, but only the host's can be filled. */
    const size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    state->capacity_bytes = device->info.memory_bytes;
    if (device->info.memory_bytes > host_bytes)
        device->info.memory_bytes = host_bytes;
    snprintf(device->info.name, sizeof device->info.name, "emulated %s",
             is_nvidia ? "NVIDIA H100" : "AMD MI210");
    device->features |= feature_bit(WARP_FEATURE_COUNTERS);
    device->state = state;
    return WARP_OK;
}

static void close_device(warp_device *device) {
    emulator *state = device->state;
    while (state->allocations)
        emulator_free(device, state->allocations->base);
    fibers_discard(state);
    pthread_mutex_destroy(&state->lock);
    free(state->chosen_blocks);
    free(state);
}

static warp_status compile(warp_device *device, const warp_source *source, warp_blob *image) {
    return host_compiler_build(source, options_for(device), image);
}

static warp_status load(warp_module *module) {
    WARP_TRY(host_library_load(module));
    emulator_call **table = host_library_symbol(module, "warp_emulator_calls");
    if (table)
        calls_connect(table);
    return WARP_OK;
}

/* Counts the arrays declared in this kernel's body, and in every helper of the module. */
static size_t static_shared_bytes(const warp_emulated_kernel *code, const char *name) {
    static const char body[] = "warp_body_";
    size_t bytes = 0;
    for (const warp_emulated_array *const *array = code->arrays; array < code->arrays_end; array++)
        if (*array && (strncmp((*array)->function, body, strlen(body)) != 0 ||
                       strcmp((*array)->function + strlen(body), name) == 0))
            bytes += (*array)->bytes;
    return bytes;
}

static warp_status find_kernel(warp_kernel *kernel) {
    char *symbol = NULL;
    if (asprintf(&symbol, "warp_kernel_%s", kernel->name) < 0)
        return out_of_host_memory();
    const warp_emulated_kernel *code = kernel->handle = host_library_symbol(kernel->module, symbol);
    free(symbol);
    if (!code)
        return no_such_kernel(kernel);
    kernel->max_threads = code->max_threads;
    kernel->resources.static_shared_bytes = static_shared_bytes(code, kernel->name);
    return WARP_OK;
}

const backend_calls emulator_backend = {
    .count = count_devices,
    .open = open_device,
    .close = close_device,
    .alloc = emulator_alloc,
    .free = emulator_free,
    .compile = compile,
    .load = load,
    .unload = host_library_unload,
    .find_kernel = find_kernel,
    .occupancy = gpu_model_occupancy,
    .launch = emulator_launch,
};
