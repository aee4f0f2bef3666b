#include "run/worker/callees.h"

#include "primitives/primitives.h"
#include "run/own/source_kernel.h"

#include <string.h>

static warp_status execute_our_segments(void *plan, const void *input, const int64_t *offsets,
                                        void *const *outputs, warp_stream stream) {
    return reduce_execute_segments(plan, input, offsets, outputs, stream);
}

static void destroy_ours(void *plan) {
    reduce_plan_destroy(plan);
}

/* The host's compiler reports no registers, and a cpu launch has no occupancy. */
static bool has_resources(const warp_device *device) {
    return backend_is_gpu(warp_device_describe(device)->backend);
}

static warp_status add_resources(const task *job, const warp_device *device,
                                 const reduce_launch_info *launches, int count) {
    for (int i = 0; has_resources(device) && i < count; i++)
        WARP_TRY(row_add_resources(job->row, device, launches[i].kernel, launches[i].shape));
    return WARP_OK;
}

static warp_status plan_ours(task *job, warp_device *device) {
    const reduce_options options = {.strategy = job->strategy,
                                    .constants = job->bench->constants,
                                    .constant_count = job->bench->constant_count,
                                    .tuning = job->tuning};
    reduce_plan *plan;
    WARP_TRY(reduce_plan_create(device, &job->bench->problem, &options, &plan));
    const reduce_plan_info *info = reduce_plan_describe(plan);
    job->callee = (subject){.execute = subject_execute_plan,
                            .context = plan,
                            .repeatable = info->repeatable,
                            .extra_chain = info->extra_chain};
    job->execute_segments = execute_our_segments;
    job->destroy = destroy_ours;
    cJSON_AddStringToObject(job->row, "plan", info->description);
    cJSON_AddStringToObject(job->row, "chosen_strategy", info->strategy);
    return add_resources(job, device, info->launches, info->launch_count);
}

static warp_status plan_users_source(task *job, warp_device *device) {
    source_kernel *kernel;
    WARP_TRY(source_kernel_create(device, job->bench, job->limit_s, &kernel));
    const source_kernel_info *info = source_kernel_describe(kernel);
    job->callee = (subject){.execute = source_kernel_execute,
                            .context = kernel,
                            .repeatable = info->repeatable,
                            .extra_chain = info->extra_chain,
                            .foreign = true};
    job->execute_segments = source_kernel_execute_segments;
    job->destroy = source_kernel_destroy;
    cJSON_AddStringToObject(job->row, "plan", info->description);
    return add_resources(job, device, info->launches, info->launch_count);
}

/* A peer's module, or a user's library behind the same interface. */
static warp_status load_library(const task *job, warp_device *device, const peer_calls **calls) {
    const user_kernel *kernel = job->bench->kernel;
    return kernel ? peer_load_path(kernel->path, calls)
                  : peer_load(peer_named(job->strategy), device, calls);
}

static warp_status check_library_applies(const task *job, const peer_calls *calls) {
    const bench_case *bench = job->bench;
    if (bench->problem.segmented ? !calls->execute_segments : !calls->execute)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s takes %s segments", job->strategy,
                         bench->problem.segmented ? "no" : "only");
    if (bench->kernel && bench->constant_count > 0 && !calls->create_with_constants)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s takes no constants", job->strategy);
    return WARP_OK;
}

static warp_status plan_library(task *job, warp_device *device) {
    const bench_case *bench = job->bench;
    if (bench->kernel && !warp_device_supports(device, WARP_FEATURE_LAUNCH))
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "a library is already compiled");
    const peer_calls *calls;
    WARP_TRY(load_library(job, device, &calls));
    WARP_TRY(check_library_applies(job, calls));
    /* With nothing to compile, a user's `create` has as long as any other call. */
    if (bench->kernel && !calls->compile)
        task_begin_turn(job);
    void *plan = NULL;
    peer_plan_info info = {0};
    /* The message, should the library fail without one. */
    warp_fail(WARP_OK, "%s gave no reason", job->strategy);
    WARP_TRY(calls->create_with_constants
                 ? calls->create_with_constants(device, &bench->problem, bench->constants,
                                                bench->constant_count, &plan, &info)
                 : calls->create(device, &bench->problem, &plan, &info));
    job->callee = (subject){.execute = calls->execute,
                            .context = plan,
                            .repeatable = info.repeatable,
                            .extra_chain = info.extra_chain,
                            .ordinary_values_only = !bench->kernel,
                            .foreign = bench->kernel != NULL};
    job->execute_segments = calls->execute_segments;
    job->destroy = calls->destroy;
    if (info.extra_chain < 0)
        return warp_fail(WARP_INVALID_VALUE, "%s: extra_chain is negative", job->strategy);
    info.description[sizeof info.description - 1] = '\0';
    cJSON_AddStringToObject(job->row, "plan", info.description);
    return WARP_OK;
}

static void destroy_primitive(void *primitive) {
    primitive_bench_destroy(primitive);
}

static warp_status plan_primitive(task *job, warp_device *device) {
    if (strcmp(job->strategy, "auto") != 0)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "a primitive has no strategies");
    primitive_bench *primitive;
    WARP_TRY(primitive_bench_create(device, job->bench, &primitive));
    job->callee = (subject){.context = primitive};
    job->destroy = destroy_primitive;
    if (!has_resources(device))
        return WARP_OK;
    const warp_kernel *kernel = primitive_bench_kernel(primitive);
    warp_launch_shape shape;
    WARP_TRY(warp_kernel_best_shape(kernel, &(warp_launch_limits){0}, &shape));
    return row_add_resources(job->row, device, kernel, shape);
}

bool callee_is_library(const task *job) {
    const user_kernel *kernel = job->bench->kernel;
    return !job->bench->primitive && (kernel ? !kernel->source : peer_named(job->strategy) != NULL);
}

warp_status callee_plan(task *job, warp_device *device) {
    if (job->bench->primitive)
        return plan_primitive(job, device);
    if (callee_is_library(job))
        return plan_library(job, device);
    return job->bench->kernel ? plan_users_source(job, device) : plan_ours(job, device);
}

void callee_compile_ahead(const task *job, warp_device *device) {
    const peer_calls *calls;
    if (load_library(job, device, &calls) == WARP_OK && calls->compile &&
        check_library_applies(job, calls) == WARP_OK)
        calls->compile(device, &job->bench->problem);
}
