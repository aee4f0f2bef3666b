/* The calls that a module exports. */
#include "peers/module/module.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_float(warp_dtype dtype) {
    return warp_dtype_kind_of(dtype) == WARP_KIND_FLOAT;
}

/* As opposed to an index, a count or a truth value. */
static bool gives_a_value(reduce_op op) {
    return op != REDUCE_ARGMIN && op != REDUCE_ARGMAX && op != REDUCE_ANY && op != REDUCE_ALL &&
           op != REDUCE_COUNT_NONZERO;
}

static warp_status decline(const char *reason) {
    return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s", reason);
}

static warp_status check_ops(const reduce_problem *problem) {
    for (int i = 0; i < problem->op_count; i++) {
        if (problem->ops[i] == REDUCE_CUSTOM)
            return decline("a config's own op is not written for this peer");
        if (problem->ops[i] == REDUCE_TOPK || problem->ops[i] == REDUCE_ARGTOPK)
            return decline("this peer has no sorted top-k");
    }
    return WARP_OK;
}

static warp_status check_reproducible(const peer_plan *plan) {
    const reduce_problem *problem = &plan->problem;
    const peer_axes *walk = &plan->layout.reduced;
    if (!this_library.has_reproducible_sum)
        return decline("this peer does not promise the same bits on every device");
    bool plain_sum = problem->op_count == 1 && problem->ops[0] == REDUCE_SUM &&
                     is_float(problem->dtype) && problem->acc_dtype == WARP_DTYPE_DEFAULT &&
                     plan->info.result_dtypes[0] == problem->dtype;
    bool flat =
        !problem->segmented && plan->layout.rows == 1 && walk->rank == 1 && walk->strides[0] == 1;
    return plain_sum && flat
               ? WARP_OK
               : decline("this peer is reproducible only for the float sum of one dense array");
}

static warp_status check_supported(const peer_plan *plan) {
    const reduce_problem *problem = &plan->problem;
    if (warp_device_describe(plan->device)->backend != this_library.backend)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "this peer runs on %s only",
                         warp_backend_name(this_library.backend));
    WARP_TRY(check_ops(problem));
    if (plan->info.output_count == 0 || plan->info.reduced_count == 0)
        return decline("peers are not run on empty inputs");
    if (problem->acc_dtype != WARP_DTYPE_DEFAULT && problem->acc_dtype != WARP_F32 &&
        problem->acc_dtype != WARP_F64)
        return decline("the acc_dtype of a peer can only be f32 or f64");
    for (int i = 0; i < problem->op_count; i++)
        if (gives_a_value(problem->ops[i]) && is_float(plan->info.acc_dtypes[i]) &&
            !is_float(plan->info.result_dtypes[i]))
            return decline("peers have no saturating conversion from a float to an integer");
    return WARP_OK;
}

static warp_status instantiate(peer_plan *plan) {
    WARP_TRY(reduce_problem_describe(&plan->problem, &plan->info));
    WARP_TRY(check_supported(plan));
    plan->layout = peer_layout_of(&plan->problem, &plan->info);
    if (plan->problem.reproducible)
        WARP_TRY(check_reproducible(plan));
    char *prelude = prelude_of(&plan->problem, &plan->info, &plan->layout);
    warp_status status =
        instance_load(prelude, warp_device_describe(plan->device)->target, &plan->instance);
    free(prelude);
    return status;
}

static warp_status plan_compile(warp_device *device, const reduce_problem *problem) {
    return instantiate(&(peer_plan){.device = device, .problem = *problem});
}

/* Never 0: a variance's running mean is rounded at each level of the tree too. */
int64_t plan_extra_chain(const peer_plan *plan) {
    enum { TREE_LEVELS = 32 };
    return plan->layout.length / plan->call->sharers + TREE_LEVELS;
}

static void plan_destroy(void *context) {
    peer_plan *plan = context;
    if (plan)
        warp_free(plan->device, plan->scratch);
    free(plan);
}

static warp_status plan_create(warp_device *device, const reduce_problem *problem, void **result,
                               peer_plan_info *info) {
    peer_plan *plan = allocate(1, sizeof *plan);
    *plan = (peer_plan){.device = device, .problem = *problem};
    warp_status status = instantiate(plan);
    if (status == WARP_OK && warp_device_supports(device, WARP_FEATURE_LAUNCH))
        status = choose_call(plan);
    *result = status == WARP_OK ? plan : NULL;
    if (status != WARP_OK) {
        plan_destroy(plan);
        return status;
    }
    int version = plan->instance->version;
    snprintf(info->description, sizeof info->description, "%s %d.%d.%d %s", plan->instance->library,
             version / 100000, version / 100 % 1000, version % 100,
             plan->call ? plan->call->name : "compiled");
    info->repeatable = true;
    info->extra_chain = plan->call ? plan_extra_chain(plan) : 0;
    return WARP_OK;
}

static warp_status plan_execute_segments(void *context, const void *input, const int64_t *offsets,
                                         void *const *outputs, warp_stream stream) {
    const peer_plan *plan = context;
    if (!plan->call)
        return decline("a compile target runs nothing");
    ptrdiff_t element_bytes = (ptrdiff_t)warp_dtype_bytes(plan->problem.dtype);
    peer_request request = {.layout = &plan->layout,
                            .lowest =
                                (const char *)input + plan->info.lowest_offset * element_bytes,
                            .segments = offsets,
                            .outputs = outputs,
                            .scratch = plan->scratch,
                            .scratch_bytes = plan->scratch_bytes,
                            .stream = stream};
    const char *failure = plan->instance->select_device(warp_device_describe(plan->device)->index);
    if (!failure)
        failure = plan->call->run(&request);
    return failure ? warp_fail(WARP_SYSTEM_ERROR, "%s: %s", plan->call->name, failure) : WARP_OK;
}

warp_status plan_execute(void *context, const void *input, void *const *outputs,
                         warp_stream stream) {
    return plan_execute_segments(context, input, NULL, outputs, stream);
}

const peer_calls reduce_bench_peer = {.create = plan_create,
                                      .execute = plan_execute,
                                      .destroy = plan_destroy,
                                      .compile = plan_compile,
                                      .execute_segments = plan_execute_segments};
