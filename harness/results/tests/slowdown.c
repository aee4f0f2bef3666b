/* Preloaded by scripts/gate-trials, to make one case of an unchanged build slower in real time.
 * After each execution of the plan whose first length is SLOW_LENGTH, it spins for SLOW_PERCENT of
 * the time that the execution took. For the cpu backend, whose executions are synchronous. */
#include <dlfcn.h>
#include <reduce.h>
#include <stdlib.h>
#include <time.h>

static __typeof__(reduce_plan_create) *real_create;
static __typeof__(reduce_execute) *real_execute;
static const reduce_plan *slow_plan;
static double slow_length, slow_fraction;

static double setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : 0;
}

__attribute__((constructor)) static void prepare(void) {
    real_create = dlsym(RTLD_NEXT, "reduce_plan_create");
    real_execute = dlsym(RTLD_NEXT, "reduce_execute");
    slow_length = setting("SLOW_LENGTH");
    slow_fraction = setting("SLOW_PERCENT") / 100;
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

warp_status reduce_plan_create(warp_device *device, const reduce_problem *problem,
                               const reduce_options *options, reduce_plan **plan) {
    WARP_TRY(real_create(device, problem, options, plan));
    if (problem->rank > 0 && (double)problem->shape[0] == slow_length)
        slow_plan = *plan;
    else if (slow_plan == *plan)
        slow_plan = NULL; /* its address has been used again */
    return WARP_OK;
}

warp_status reduce_execute(reduce_plan *plan, const void *input, void *const *outputs,
                           warp_stream stream) {
    if (plan != slow_plan)
        return real_execute(plan, input, outputs, stream);
    double start_ns = now_ns();
    warp_status status = real_execute(plan, input, outputs, stream);
    double end_ns = start_ns + (now_ns() - start_ns) * (1 + slow_fraction);
    while (now_ns() < end_ns)
        continue;
    return status;
}
