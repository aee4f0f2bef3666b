/* One job in a worker: a case, planned with one strategy. */
#ifndef HARNESS_TASK_H
#define HARNESS_TASK_H

#include "run/channel.h"
#include "run/peer_modules.h"
#include "run/trial.h"

typedef struct task {
    const bench_case *bench;
    size_t case_index;
    const char *strategy;
    const reduce_tuning *tuning; /* NULL if none */
    const char *candidate;       /* its label, if tune is trying it */
    size_t group; /* neighbours in one group share their buffers and are timed in turns */
    int place;    /* in the batch */
    pulse *shared;
    double limit_s; /* for one call */
    cJSON *row;

    warp_status status; /* of planning */
    char *failure;      /* its message */
    subject callee;     /* of a primitive, only the context: its primitive_bench */
    segments_call *execute_segments;
    void (*destroy)(void *context); /* of callee.context; NULL while there is no plan */
} task;

/* Plans the tasks on up to so many threads, and adds to each row what its plan says. Fails only if
 * the device is lost. */
warp_status tasks_plan(task *tasks, size_t count, const testbed *bed, size_t threads);
/* For a task that has its plan. */
entrant task_entrant(task *job);
/* Frees the plan and the failure's message. */
void task_release(task *job);
/* Tells the supervisor that this task is what runs now. */
void task_begin_turn(void *job);

#endif
