/* A sum of i32, with the fault that the constant `fault` names. */
#include <reduce_peer.h>

#include <stdlib.h>
#include <unistd.h>

enum {
    NONE,
    DROPS_LAST,
    REMEMBERS,
    CRASHES,
    HANGS,
    REFUSES_WITH_NO_REASON,
    NEGATIVE_CHAIN,
    HANGS_IN_CREATE
};

typedef struct plan {
    int64_t fault, count, calls, answer;
} plan;

static warp_status create(warp_device *device, const reduce_problem *problem,
                          const reduce_constant *constants, size_t constant_count, void **made,
                          peer_plan_info *info) {
    plan asked = {.fault = constant_count ? constants->value : NONE, .count = problem->shape[0]};
    if (asked.fault == REFUSES_WITH_NO_REASON)
        return WARP_INVALID_ARGUMENT;
    while (asked.fault == HANGS_IN_CREATE)
        pause();
    info->extra_chain = asked.fault == NEGATIVE_CHAIN ? -100 : 0;
    *made = malloc(sizeof asked);
    *(plan *)*made = asked;
    return WARP_OK;
}

static warp_status execute(void *context, const void *input, void *const *outputs,
                           warp_stream stream) {
    plan *self = context;
    if (self->fault == CRASHES)
        abort();
    while (self->fault == HANGS)
        pause();
    if (self->fault != REMEMBERS || self->calls++ == 0) {
        self->answer = 0;
        for (int64_t i = 0; i < self->count - (self->fault == DROPS_LAST); i++)
            self->answer += ((const int32_t *)input)[i];
    }
    *(int64_t *)outputs[0] = self->answer;
    return WARP_OK;
}

const peer_calls reduce_bench_peer = {
    .create_with_constants = create, .execute = execute, .destroy = free};
