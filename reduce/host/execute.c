/* Executing a plan: point its argument at the caller's buffers, and launch. */
#include "plan.h"

#include <inttypes.h>

static bool is_aligned(const void *pointer, int64_t bytes) {
    return ((uintptr_t)pointer & (uintptr_t)(bytes - 1)) == 0;
}

static warp_status launch(reduce_plan *plan, schedule *planned, const void *input,
                          const int64_t *offsets, void *const *outputs, warp_stream stream) {
    if (plan->info.launch_count == 0)
        return WARP_OK;
    const job *work = &plan->work;
    if ((!input && work->shape.reduced.count > 0) || !is_aligned(input, work->element_bytes))
        return warp_fail(WARP_INVALID_ARGUMENT, "input is NULL or not aligned for its type");
    if (!outputs)
        return warp_fail(WARP_INVALID_ARGUMENT, "outputs is NULL");
    if (input)
        input = (const char *)input + work->shape.input_offset * work->element_bytes;

    reduce_params *params = &planned->params[is_aligned(input, planned->alignment_bytes)];
    params->input = input;
    params->offsets = (const long long *)offsets;
    params->arrivals = plan->arrivals;
    params->partials = plan->partials;
    params->workspace = plan->workspace;
    for (int i = 0; i < work->problem.op_count; i++) {
        if (!outputs[i] || !is_aligned(outputs[i], plan->result_bytes[i]))
            return warp_fail(WARP_INVALID_ARGUMENT,
                             "outputs[%d] is NULL or not aligned for its type", i);
        params->outputs[i] = (char *)outputs[i] + work->shape.output_offset * plan->row_results[i] *
                                                      plan->result_bytes[i];
    }
    for (int i = 0; i < plan->info.launch_count; i++)
        WARP_TRY(warp_launch(plan->info.launches[i].kernel, planned->launches[i], params,
                             plan->params_bytes, stream));
    return WARP_OK;
}

warp_status reduce_execute(reduce_plan *plan, const void *input, void *const *outputs,
                           warp_stream stream) {
    if (!plan)
        return warp_fail(WARP_INVALID_ARGUMENT, "plan is NULL");
    if (plan->work.problem.segmented)
        return warp_fail(WARP_INVALID_ARGUMENT, "a segmented plan takes reduce_execute_segments");
    return launch(plan, &plan->schedule, input, NULL, outputs, stream);
}

warp_status reduce_execute_segments(reduce_plan *plan, const void *input, const int64_t *offsets,
                                    void *const *outputs, warp_stream stream) {
    if (!plan || !plan->work.problem.segmented)
        return warp_fail(WARP_INVALID_ARGUMENT, "the plan must be made for a segmented problem");
    if (!offsets || !is_aligned(offsets, sizeof *offsets))
        return warp_fail(WARP_INVALID_ARGUMENT, "offsets is NULL or not aligned for its type");
    return launch(plan, &plan->schedule, input, offsets, outputs, stream);
}

warp_status reduce_execute_leading(reduce_plan *plan, int64_t leading_length, const void *input,
                                   void *const *outputs, warp_stream stream) {
    if (!plan || !plan->variable_leading)
        return warp_fail(WARP_INVALID_ARGUMENT, "the plan must be made with variable_leading");
    int64_t longest = plan->work.problem.shape[0];
    if (leading_length < 1 || leading_length > longest)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "the leading length is %" PRId64 "; it must be from 1 to %" PRId64,
                         leading_length, longest);
    layout shape = layout_with_leading(&plan->work.shape, leading_length);
    if (plan->work.demands & DEMAND_SELECTION && shape.reduced.count < plan->work.problem.k)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "a leading length of %" PRId64 " leaves fewer than k elements in a row",
                         leading_length);
    schedule shorter;
    plan_schedule(plan, &shape, &shorter);
    return launch(plan, &shorter, input, NULL, outputs, stream);
}
