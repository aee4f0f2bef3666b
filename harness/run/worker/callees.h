/* What a task calls: one of our plans, a peer, a user's kernel or a primitive. */
#ifndef HARNESS_CALLEES_H
#define HARNESS_CALLEES_H

#include "run/worker/task.h"

/* Sets the task's callee, and adds to its row what the plan says. */
warp_status callee_plan(task *job, warp_device *device);
/* A peer's module, or a user's own behind the same interface. */
bool callee_is_library(const task *job);
/* Lets a library do its slow compiling early. A failure will show again when it is planned. */
void callee_compile_ahead(const task *job, warp_device *device);

#endif
