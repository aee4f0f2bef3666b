#include "run/worker/task.h"

#include "run/float_mode.h"
#include "run/worker/callees.h"
#include "support/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

static void plan(task *job, warp_device *device) {
    job->status = callee_plan(job, device);
    float_mode_reset();
    if (job->status != WARP_OK)
        job->failure = text_copy(warp_error_message());
    else if (job->callee.repeatable)
        cJSON_AddTrueToObject(job->row, "repeatable");
}

typedef struct backlog {
    task *tasks;
    size_t count;
    atomic_size_t next;
    warp_device *device;
} backlog;

/* A library may time its calls to choose one, so it is planned later, on a quiet device. */
static void *plan_backlog(void *context) {
    backlog *work = context;
    for (size_t i; (i = work->next++) < work->count;) {
        task *job = &work->tasks[i];
        pulse_beat(job->shared, NO_JOB, fmax(job->limit_s, SETUP_LIMIT_S));
        if (callee_is_library(job))
            callee_compile_ahead(job, work->device);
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
        if (threads > 1 && !callee_is_library(job))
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
                     .bench = job->bench,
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
