/* A plan's contents, shared by planning (plan.c) and executing (execute.c). */
#ifndef REDUCE_PLAN_H
#define REDUCE_PLAN_H

#include "strategy.h"
#include "tuning_file.h"

struct reduce_plan {
    warp_device *device;
    job work;
    const strategy *strategy;
    bool strategy_named; /* by the options, and not left to "auto" */
    recipe recipe;
    bool variable_leading;
    int64_t result_bytes[REDUCE_MAX_OPS], row_results[REDUCE_MAX_OPS];
    reduce_custom_op custom_ops[REDUCE_MAX_OPS];
    char tuning_name[TUNING_LINE_BYTES];

    warp_module *module;
    schedule schedule;
    size_t params_bytes;
    void *scratch, *arrivals, *partials, *workspace;

    reduce_plan_info info;
    char description[320];
};

/* The schedule for the plan's layout or one with a shorter leading length, less its pointers. */
void plan_schedule(const reduce_plan *plan, const layout *shape, schedule *planned);

#endif
