/* Finding, compiling and timing a primitive. */
#include "primitives/bench.h"

#include "primitives/trials.h"
#include "support/memory.h"

#include <stdlib.h>

extern const warp_file primitive_files[];
extern const size_t primitive_files_count;

/* Enough for the chain to dwarf the launch, and the loads before it. */
enum { LATENCY_REPEATS = 4096, THROUGHPUT_REPEATS = 256 };

static const primitive_entry entries[] = {
#define ENTRY(name, signature, model, detail) \
    {#name, "X(" #name ", " #signature ", , )", model_##model, SIGNATURE_##signature, detail},
    PRIMITIVES(ENTRY)
#undef ENTRY
};

const char *primitive_name_at(size_t index) {
    return index < COUNT_OF(entries) ? entries[index].name : NULL;
}

static const primitive_entry *entry_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (strcmp(entries[i].name, name) == 0)
            return &entries[i];
    return NULL;
}

static warp_status find_kernel(primitive_bench *primitive, const char *job, warp_kernel **kernel) {
    char *name = text_format("%s_%s", job, primitive->entry->name);
    warp_status status = warp_module_kernel(primitive->module, name, kernel);
    free(name);
    return status;
}

/* The primitives of one type and line share a module, to save starting the compiler for each. But
 * GPU compilers unroll every line in full, and would take half a minute over 16 elements. */
static bool shares_module(const primitive_bench *primitive) {
    return primitive->line <= 2 || warp_device_supports(primitive->device, WARP_FEATURE_COUNTERS);
}

static warp_status build(primitive_bench *primitive) {
    char *prelude =
        text_format("#define ELEMENT warp_%s\n#define LINE %d\n#define WANTED(X) %s\n"
                    "#include \"kernels/kernels.h\"\n",
                    warp_dtype_name(primitive->format->dtype), primitive->line,
                    shares_module(primitive) ? "PRIMITIVES(X)" : primitive->entry->listing);
    const warp_source source = {{"primitives.c", prelude}, primitive_files, primitive_files_count};
    warp_status status = warp_module_compile(primitive->device, &source, &primitive->module);
    free(prelude);
    WARP_TRY(status);
    WARP_TRY(find_kernel(primitive, "check", &primitive->check_kernel));
    WARP_TRY(find_kernel(primitive, "time", &primitive->time_kernel));
    if (!warp_device_supports(primitive->device, WARP_FEATURE_LAUNCH))
        return WARP_OK;
    return warp_alloc(primitive->device, WARP_MAX_BLOCK_THREADS * sizeof(thread_record),
                      (void **)&primitive->device_records);
}

warp_status primitive_bench_create(warp_device *device, const bench_case *bench,
                                   primitive_bench **result) {
    *result = NULL;
    const primitive_entry *entry = entry_named(bench->primitive);
    if (!entry)
        return warp_fail(WARP_INVALID_ARGUMENT, "there is no primitive named %s", bench->primitive);
    if (!warp_device_supports(device, WARP_FEATURE_WARPS))
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s has no warps",
                         warp_backend_name(warp_device_describe(device)->backend));
    primitive_bench *primitive = allocate(1, sizeof *primitive);
    *primitive = (primitive_bench){.entry = entry,
                                   .format = format_of(bench->problem.dtype),
                                   .line = bench->line,
                                   .seed = bench->seed,
                                   .device = device};
    warp_status status = build(primitive);
    if (status == WARP_OK)
        *result = primitive;
    else
        primitive_bench_destroy(primitive);
    return status;
}

void primitive_bench_destroy(primitive_bench *primitive) {
    if (!primitive)
        return;
    warp_free(primitive->device, primitive->device_records);
    warp_module_destroy(primitive->module);
    free(primitive);
}

const warp_kernel *primitive_bench_kernel(const primitive_bench *primitive) {
    return primitive->time_kernel;
}

static warp_status run_chain(void *context, warp_stream stream) {
    const timed_chain *chain = context;
    return warp_launch(chain->kernel, chain->shape, &chain->params, sizeof chain->params, stream);
}

static warp_status upload_timed_records(primitive_bench *primitive) {
    const primitive_trial trial = {GROUP_WHOLE, TIMED_BLOCK_THREADS, 1, VALUES_NEAR_ONE};
    thread_record *records = allocate(trial.threads, sizeof *records);
    trial_make_records(&trial, primitive->format, primitive->line, primitive->seed, true, records);
    for (uint32_t thread = 0; thread < trial.threads; thread++)
        records[thread].operand = 1;
    warp_status status = warp_upload(primitive->device, primitive->device_records, records,
                                     trial.threads * sizeof *records);
    free(records);
    return status;
}

warp_status primitive_bench_launch(primitive_bench *primitive, primitive_measure measure,
                                   primitive_launch *launch) {
    const warp_device_info *info = warp_device_describe(primitive->device);
    const uint32_t call_threads =
        primitive->entry->signature == SIGNATURE_BLOCK ? TIMED_BLOCK_THREADS : info->warp_lanes;
    timed_chain *chain = &primitive->chains[measure];
    *chain = (timed_chain){primitive->time_kernel,
                           {.blocks = 1, .threads = call_threads},
                           {.records = primitive->device_records, .repeats = LATENCY_REPEATS}};
    if (measure == PRIMITIVE_THROUGHPUT) {
        uint32_t blocks = 0;
        WARP_TRY(warp_kernel_occupancy(chain->kernel, TIMED_BLOCK_THREADS, 0, &blocks));
        chain->shape = (warp_launch_shape){blocks * info->processors, TIMED_BLOCK_THREADS, 0};
        chain->params.repeats = THROUGHPUT_REPEATS;
    }
    const uint64_t callers = (uint64_t)chain->shape.blocks * chain->shape.threads / call_threads;
    *launch = (primitive_launch){run_chain, chain, callers * chain->params.repeats};
    return upload_timed_records(primitive);
}
