#include "run/worker/task.h"

#include "primitives/primitives.h"
#include "support/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static warp_status execute_ours(void *plan, const void *input, void *const *outputs,
                                warp_stream stream) {
    return reduce_execute(plan, input, outputs, stream);
}

static warp_status execute_our_segments(void *plan, const void *input, const int64_t *offsets,
                                        void *const *outputs, warp_stream stream) {
    return reduce_execute_segments(plan, input, offsets, outputs, stream);
}

static void destroy_ours(void *plan) {
    reduce_plan_destroy(plan);
}

/* The host's compiler reports no registers, and a cpu launch has no occupancy. */
static bool has_resources(const warp_device *device) {
    warp_backend backend = warp_device_describe(device)->backend;
    return backend == WARP_CUDA || backend == WARP_HIP;
}

static warp_status plan_ours(task *job, warp_device *device) {
    const reduce_options options = {.strategy = job->strategy,
                                    .constants = job->bench->constants,
                                    .constant_count = job->bench->constant_count,
                                    .tuning = job->tuning};
    reduce_plan *plan;
    WARP_TRY(reduce_plan_create(device, &job->bench->problem, &options, &plan));
    const reduce_plan_info *info = reduce_plan_describe(plan);
    job->callee = (subject){.execute = execute_ours,
                            .context = plan,
                            .repeatable = info->repeatable,
                            .extra_chain = info->extra_chain};
    job->execute_segments = execute_our_segments;
    job->destroy = destroy_ours;
    cJSON_AddStringToObject(job->row, "plan", info->description);
    cJSON_AddStringToObject(job->row, "chosen_strategy", info->strategy);
    for (int i = 0; has_resources(device) && i < info->launch_count; i++)
        WARP_TRY(
            row_add_resources(job->row, device, info->launches[i].kernel, info->launches[i].shape));
    return WARP_OK;
}

static warp_status plan_peer(task *job, const peer_entry *peer, warp_device *device) {
    const peer_calls *calls;
    WARP_TRY(peer_load(peer, device, &calls));
    if (job->bench->problem.segmented && !calls->execute_segments)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s takes no segments", job->strategy);
    void *plan;
    peer_plan_info info = {0};
    WARP_TRY(calls->create(device, &job->bench->problem, &plan, &info));
    job->callee = (subject){.execute = calls->execute,
                            .context = plan,
                            .repeatable = info.repeatable,
                            .extra_chain = info.extra_chain,
                            .ordinary_values_only = true};
    job->execute_segments = calls->execute_segments;
    job->destroy = calls->destroy;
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

static void plan(task *job, warp_device *device) {
    const peer_entry *peer = peer_named(job->strategy);
    if (job->bench->primitive)
        job->status = plan_primitive(job, device);
    else
        job->status = peer ? plan_peer(job, peer, device) : plan_ours(job, device);
    if (job->status != WARP_OK)
        job->failure = text_copy(warp_error_message());
}

/* A peer may time its library's calls to choose one, so it is planned later, on a quiet device. A
 * failure here will show again then. */
static void compile_peer(const task *job, const peer_entry *peer, warp_device *device) {
    const peer_calls *calls;
    if (!job->bench->primitive && peer_load(peer, device, &calls) == WARP_OK && calls->compile)
        calls->compile(device, &job->bench->problem);
}

typedef struct backlog {
    task *tasks;
    size_t count;
    atomic_size_t next;
    warp_device *device;
} backlog;

static void *plan_backlog(void *context) {
    backlog *work = context;
    for (size_t i; (i = work->next++) < work->count;) {
        task *job = &work->tasks[i];
        pulse_beat(job->shared, NO_JOB, fmax(job->limit_s, SETUP_LIMIT_S));
        const peer_entry *peer = peer_named(job->strategy);
        if (peer)
            compile_peer(job, peer, work->device);
        else
            plan(job, work->device);
    }
    return NULL;
}

static void announce(const task *job, double limit_s) {
    snprintf(job->shared->candidate, sizeof job->shared->candidate, "%s",
             job->candidate ? job->candidate : "");
    pulse_beat(job->shared, job->place, limit_s);
}

static void plan_together(backlog *work, size_t threads) {
    pthread_t *helpers = allocate(threads, sizeof *helpers);
    size_t started = 0;
    while (started + 1 < threads &&
           pthread_create(&helpers[started], NULL, plan_backlog, work) == 0)
        started++;
    plan_backlog(work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}

warp_status tasks_plan(task *tasks, size_t count, const testbed *bed, size_t threads) {
    threads = MIN(threads, count);
    if (threads > 1) {
        *tasks->shared->candidate = '\0';
        plan_together(&(backlog){tasks, count, 0, testbed_device(bed)}, threads);
        WARP_TRY(testbed_health(bed));
    }
    for (task *job = tasks; job < tasks + count; job++) {
        if (threads > 1 && !peer_named(job->strategy))
            continue;
        announce(job, fmax(job->limit_s, SETUP_LIMIT_S));
        plan(job, testbed_device(bed));
        WARP_TRY(testbed_health(bed));
    }
    return WARP_OK;
}

entrant task_entrant(task *job) {
    return (entrant){.callee = job->callee,
                     .execute_segments = job->execute_segments,
                     .row = job->row,
                     .on_turn = task_begin_turn,
                     .context = job};
}

void task_release(task *job) {
    if (job->destroy)
        job->destroy(job->callee.context);
    free(job->failure);
}

void task_begin_turn(void *job) {
    const task *running = job;
    announce(running, running->limit_s);
}
