/* hipRTC, and AMD's code object manager, which lists its targets and reads what it made. */
#include "vendor.h"

#include <amd_comgr.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef amd_comgr_metadata_node_t node;

/* No warnings, which would push errors out of the message. */
static const char *const options[] = {"-std=c++17", "-O3", "-ffp-contract=off", "-w", NULL};

/* To be asked first: hipRTC 5.2 aborts the process on a target that it does not know. */
static bool knows_target(const char *target) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, "amdgcn-amd-amdhsa--%s", target);
    size_t count = 0;
    amd_comgr_get_isa_count(&count);
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        if (!amd_comgr_get_isa_name(i, &name) && strcmp(name, wanted) == 0)
            return true;
    }
    return false;
}

static warp_status identify(warp_device_info *info) {
    /* hiprtcVersion gives the NVRTC version that it imitates. */
    int version = HIP_VERSION;
    (void)hipRuntimeGetVersion(&version);
    snprintf(info->compiler, sizeof info->compiler, "hipRTC %d.%d.%d", version / 10000000,
             version / 100000 % 100, version % 100000);
    return knows_target(info->target) ? WARP_OK : compiler_lacks_target(info);
}

/* Wrapped, because ROCm versions differ in how const these arrays are. */
static hiprtcResult create(hiprtcProgram *program, const char *text, const char *name,
                           int include_count, const char **texts, const char **names) {
    return hiprtcCreateProgram(program, text, name, include_count, texts, names);
}

/* One at a time: hipRTC 5.2 can crash when two threads compile at once. */
static hiprtcResult compile(hiprtcProgram program, int count, const char **words) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    hiprtcResult result = hiprtcCompileProgram(program, count, words);
    pthread_mutex_unlock(&lock);
    return result;
}

/* A string to free, or NULL. */
static char *text_field(node map, const char *key) {
    node field;
    if (amd_comgr_metadata_lookup(map, key, &field))
        return NULL;
    size_t bytes = 0;
    char *text = amd_comgr_get_metadata_string(field, &bytes, NULL) ? NULL : calloc(bytes + 1, 1);
    if (text)
        amd_comgr_get_metadata_string(field, &bytes, text);
    amd_comgr_destroy_metadata(field);
    return text;
}

static uint32_t number_field(node map, const char *key) {
    char *text = text_field(map, key);
    uint32_t number = text ? (uint32_t)strtoul(text, NULL, 10) : 0;
    free(text);
    return number;
}

static bool read_if_named(node entry, warp_kernel *kernel) {
    char *name = text_field(entry, ".name");
    bool named = name && strcmp(name, kernel->name) == 0;
    free(name);
    if (!named)
        return false;
    kernel->max_threads = number_field(entry, ".max_flat_workgroup_size");
    kernel->resources = (warp_kernel_resources){
        .registers = number_field(entry, ".vgpr_count"),
        .static_shared_bytes = number_field(entry, ".group_segment_fixed_size"),
        .spill_bytes = number_field(entry, ".private_segment_fixed_size")};
    return true;
}

static bool search_metadata(node root, warp_kernel *kernel) {
    node list, entry;
    if (amd_comgr_metadata_lookup(root, "amdhsa.kernels", &list))
        return false;
    bool found = false;
    size_t count = 0;
    amd_comgr_get_metadata_list_size(list, &count);
    for (size_t i = 0; i < count && !found && !amd_comgr_index_list_metadata(list, i, &entry);
         i++) {
        found = read_if_named(entry, kernel);
        amd_comgr_destroy_metadata(entry);
    }
    amd_comgr_destroy_metadata(list);
    return found;
}

static warp_status read_kernel(warp_kernel *kernel) {
    warp_blob image = kernel->module->image;
    amd_comgr_data_t object;
    if (amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &object))
        return out_of_host_memory();
    node root;
    bool readable = !amd_comgr_set_data(object, image.bytes, image.data) &&
                    !amd_comgr_get_data_metadata(object, &root);
    bool found = readable && search_metadata(root, kernel);
    if (readable)
        amd_comgr_destroy_metadata(root);
    amd_comgr_release_data(object);
    if (!readable)
        return warp_fail(WARP_SYSTEM_ERROR, "the code object of %s has no metadata", kernel->name);
    return found ? WARP_OK : no_such_kernel(kernel);
}

const vendor_compiler_calls vendor_compiler = {
    .target_option = "--offload-arch=",
    .options = options,
    .identify = identify,
    .code_generator = (const void *)amd_comgr_get_isa_count,
    .error_text = hiprtcGetErrorString,
    .create = create,
    .compile = compile,
    .log_bytes = hiprtcGetProgramLogSize,
    .log = hiprtcGetProgramLog,
    .image_bytes = hiprtcGetCodeSize,
    .image = hiprtcGetCode,
    .destroy = hiprtcDestroyProgram,
    .read_kernel = read_kernel,
};
