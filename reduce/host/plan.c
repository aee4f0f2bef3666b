/* Making a plan: choose, compile, size the launches, allocate scratch. */
#include "plan.h"

#include "arithmetic.h"
#include "ops.h"
#include "prelude.h"
#include "tuning.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCRATCH_ALIGNMENT = 256 };

_Static_assert((int)REDUCE_MAX_OPS <= (int)PARAMS_OUTPUTS, "every op needs an output pointer");
_Static_assert(sizeof(constants) <= REDUCE_MAX_CONSTANTS * sizeof(int64_t),
               "every constant needs a place in a plan's info");

static warp_status no_memory(void) {
    return warp_fail(WARP_OUT_OF_MEMORY, "no memory for a plan");
}

void plan_schedule(const reduce_plan *plan, const layout *shape, schedule *planned) {
    schedule_start(&plan->work, shape, planned);
    plan->strategy->arrange(&plan->work, &plan->recipe, shape, planned);
}

static bool on_gpu(const reduce_plan *plan) {
    return plan->strategy->info.needs_warps;
}

static warp_status find_kernels(reduce_plan *plan) {
    const char *usual[REDUCE_MAX_LAUNCHES] = {on_gpu(plan) ? plan->recipe.walk : "fold",
                                              plan->recipe.split ? "merge_partials" : NULL};
    const char *const *names = plan->recipe.kernels[0] ? plan->recipe.kernels : usual;
    for (int i = 0; i < REDUCE_MAX_LAUNCHES && names[i]; i++) {
        plan->info.launch_count++;
        warp_kernel *kernel;
        WARP_TRY(warp_module_kernel(plan->module, names[i], &kernel));
        plan->info.launches[i] =
            (reduce_launch_info){.kernel_name = names[i], .kernel = kernel, .module = plan->module};
    }
    return WARP_OK;
}

/* The parts were chosen for a guess at the occupancy. Chooses them again for the real one, as far
 * as the kernel that was compiled allows. */
static warp_status fit_parts_to_occupancy(reduce_plan *plan) {
    uint32_t blocks;
    WARP_TRY(warp_kernel_occupancy(plan->info.launches[0].kernel,
                                   (uint32_t)plan->recipe.sizes.block, 0, &blocks));
    if (blocks == 0)
        return decline("%s needs more than the device has for one block of %" PRId64 " threads",
                       plan->strategy->info.name, plan->recipe.sizes.block);
    plan->work.resident_blocks = (int64_t)blocks * plan->work.hardware->processors;
    recipe again;
    if (strategy_choose(&plan->work, &plan->strategy, &again) == WARP_OK &&
        again.levels <= plan->recipe.levels && again.split == plan->recipe.split)
        plan->recipe.sizes.parts = again.sizes.parts;
    return WARP_OK;
}

static warp_status allocate_scratch(reduce_plan *plan) {
    const schedule *planned = &plan->schedule;
    int64_t partials_at =
        round_up(planned->counter_count * (int64_t)sizeof(unsigned), SCRATCH_ALIGNMENT);
    int64_t workspace_at = partials_at + round_up(planned->partial_bytes, SCRATCH_ALIGNMENT);
    size_t bytes = plan->info.scratch_bytes = (size_t)(workspace_at + planned->workspace_bytes);
    if (bytes == 0 || !warp_device_supports(plan->device, WARP_FEATURE_LAUNCH))
        return WARP_OK;
    WARP_TRY(warp_alloc(plan->device, bytes, &plan->scratch));
    plan->arrivals = plan->scratch;
    plan->partials = (char *)plan->scratch + partials_at;
    plan->workspace = (char *)plan->scratch + workspace_at;
    /* Counters and atomic totals start at zero, and each execution leaves them so. */
    return warp_fill(plan->device, plan->scratch, 0, bytes);
}

static void list_constants(reduce_plan *plan) {
    int64_t *next = plan->info.constants;
#define LIST(name, lowest, highest, power_of_two, summary) \
    *next++ = plan->strategy->offers.name ? plan->recipe.sizes.name : 0;
    CONSTANTS(LIST)
#undef LIST
}

static warp_status describe(reduce_plan *plan) {
    const recipe *chosen = &plan->recipe;
    const layout *shape = &plan->work.shape;
    FILE *text = fmemopen(plan->description, sizeof plan->description - 1, "w");
    if (!text)
        return no_memory();
    fprintf(text, "%s%s%s: ", plan->info.strategy, on_gpu(plan) ? "" : " ",
            on_gpu(plan) ? "" : chosen->walk);
    if (plan->work.problem.segmented)
        fprintf(text, "%" PRId64 " segments of %" PRId64 " in all;",
                plan->work.problem.segment_count, shape->reduced.count);
    else
        fprintf(text, "%" PRId64 " x %" PRId64 " in %d+%d axes;", shape->kept.count,
                shape->reduced.count, shape->kept.rank, shape->reduced.rank);
#define PRINT(name, lowest, highest, power_of_two, summary) \
    if (plan->strategy->offers.name)                        \
        fprintf(text, " " #name "=%" PRId64, chosen->sizes.name);
    CONSTANTS(PRINT)
#undef PRINT
    fprintf(text, " levels=%d", chosen->levels);
    if (chosen->fold > 1)
        fprintf(text, " fold=%" PRId64, chosen->fold);
    for (int i = 0; i < plan->info.launch_count; i++)
        fprintf(text, "; %u blocks, %u threads", plan->info.launches[i].shape.blocks,
                plan->info.launches[i].shape.threads);
    if (plan->info.tuned)
        fputs("; tuned", text);
    fclose(text);
    return WARP_OK;
}

static warp_status build_launches(reduce_plan *plan) {
    WARP_TRY(prelude_compile(&plan->work, &plan->recipe, &plan->module));
    WARP_TRY(find_kernels(plan));
    if (on_gpu(plan))
        WARP_TRY(fit_parts_to_occupancy(plan));
    const layout *shape = &plan->work.shape;
    plan_schedule(plan, shape, &plan->schedule);
    plan->params_bytes = offsetof(reduce_params, axes) +
                         (size_t)(shape->kept.rank + shape->reduced.rank) * sizeof(axis_params);
    for (int i = 0; i < plan->info.launch_count; i++)
        plan->info.launches[i].shape = plan->schedule.launches[i];
    list_constants(plan);
    WARP_TRY(describe(plan));
    return allocate_scratch(plan);
}

/* Their strings are the caller's. Scheduling a shorter input may still ask for their types. */
static void forget_custom_ops(reduce_plan *plan) {
    reduce_problem *problem = &plan->work.problem;
    for (int i = 0; i < problem->op_count; i++) {
        plan->custom_ops[i] = (reduce_custom_op){.like = reduce_problem_op_like(problem, i)};
        problem->custom_ops[i] = &plan->custom_ops[i];
    }
}

static warp_status build(reduce_plan *plan, const reduce_problem *problem,
                         const reduce_options *options) {
    reduce_problem_info sizes;
    WARP_TRY(reduce_problem_describe(problem, &sizes));
    WARP_TRY(strategy_find(options->strategy, &plan->strategy));
    plan->strategy_named = plan->strategy != NULL;
    if (options->variable_leading && problem->rank == 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "a scalar has no leading length to vary");
    if (options->variable_leading && problem->segmented)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "segments take no variable_leading: their offsets may already end early");
    plan->variable_leading = options->variable_leading;
    for (int i = 0; i < problem->op_count; i++) {
        plan->result_bytes[i] = op_result_bytes(problem, i);
        plan->row_results[i] = op_traits_at(problem, i)->selects ? problem->k : 1;
    }

    /* With no outputs nothing is launched, but strategies still answer as they would for one. */
    reduce_problem planned = *problem;
    planned.strided &= sizes.output_count > 0;
    for (int i = 0; sizes.output_count == 0 && i < planned.rank; i++)
        planned.shape[i] = larger(planned.shape[i], 1);
    WARP_TRY(job_prepare(plan->device, &planned, options, &plan->work));
    plan->work.problem = *problem;
    WARP_TRY(strategy_choose(&plan->work, &plan->strategy, &plan->recipe));
    plan->info.strategy = plan->strategy->info.name;
    plan->info.description = "nothing to do: there are no outputs";
    if (sizes.output_count > 0) {
        plan->info.description = plan->description;
        WARP_TRY(build_launches(plan));
    }
    tuning_name_problem(&plan->work, plan->tuning_name);
    forget_custom_ops(plan);
    plan->info.repeatable = !(plan->strategy->unordered && plan->work.rounds);
    plan->info.extra_chain = plan->info.repeatable ? 0 : plan->recipe.sizes.parts;
    return WARP_OK;
}

static warp_status create(warp_device *device, const reduce_problem *problem,
                          const reduce_options *options, bool tuned, reduce_plan **plan) {
    reduce_plan *built = calloc(1, sizeof *built);
    if (!built)
        return no_memory();
    built->device = device;
    built->info.tuned = tuned;
    warp_status status = build(built, problem, options);
    if (status == WARP_OK && tuned && !built->info.repeatable)
        status = decline("auto gives the same bits on every run, even when it is tuned");
    if (status == WARP_OK)
        *plan = built;
    else
        reduce_plan_destroy(built);
    return status;
}

warp_status reduce_plan_create(warp_device *device, const reduce_problem *problem,
                               const reduce_options *options, reduce_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !plan)
        return warp_fail(WARP_INVALID_ARGUMENT, "device and plan must not be NULL");
    const reduce_options asked = options ? *options : (reduce_options){0};
    reduce_options tuned;
    /* An entry that no longer applies leaves the choice to the planner. */
    if (tuning_find(device, problem, &asked, &tuned) &&
        create(device, problem, &tuned, true, plan) == WARP_OK)
        return WARP_OK;
    return create(device, problem, &asked, false, plan);
}

void reduce_plan_destroy(reduce_plan *plan) {
    if (!plan)
        return;
    if (plan->scratch)
        warp_free(plan->device, plan->scratch);
    warp_module_destroy(plan->module);
    free(plan);
}

const reduce_plan_info *reduce_plan_describe(const reduce_plan *plan) {
    return plan ? &plan->info : NULL;
}
