/* What a user's kernel file sees in its first pass, on the host, where PLANNING is defined. The
 * harness includes this too. docs/own-kernel.md is the reference. */
#ifndef KERNEL_PLAN_CONTRACT_H
#define KERNEL_PLAN_CONTRACT_H

#include "contract.h"

enum { KERNEL_MAX_LAUNCHES = 4 };

typedef struct kernel_problem {
    const char *op; /* as a config spells it: "sum", "mean+var" */
    const char *dtype;
    const char *acc_dtype, *result_dtype; /* of the first op */
    KERNEL_VIEW_FIELDS;
    bool dense; /* element (o, r, i) is input[(o * reduced + r) * inner + i] */
    bool segmented, reproducible;
    warp_i64 processors; /* the device's multiprocessors */
} kernel_problem;

typedef struct kernel_launch {
    const char *kernel;       /* the name of a WARP_KERNEL that takes kernel_params */
    warp_i64 blocks, threads; /* a launch of no blocks is left out */
    warp_i64 shared_bytes;    /* dynamic */
} kernel_launch;

/* It starts as zero. */
typedef struct kernel_plan {
    kernel_launch launches[KERNEL_MAX_LAUNCHES]; /* in order; one with no kernel is left out */
    warp_i64 scratch_bytes;
    warp_i64 extra_chain; /* roundings in a row beyond those that the error bound allows */
    bool unordered;       /* its bits may change from call to call */
} kernel_plan;

/* The harness's way in. */
typedef struct kernel_inquiry {
    const kernel_problem *problem;
    kernel_plan *plan;
    const char **reason_to_skip;
} kernel_inquiry;

#ifdef PLANNING
#include <string.h>

/* Without its last return, plan_kernel would skip every case for whatever reason lay at hand. */
#pragma GCC diagnostic error "-Wreturn-type"

#define WARP_H /* so that the file may include it anywhere */

/* The file defines this. It gives NULL, or why the kernel does not take the problem. */
const char *plan_kernel(const kernel_problem *problem, kernel_plan *plan);

void answer_inquiry(const void *params, warp_u32 block, warp_u32 worker) {
    const kernel_inquiry *inquiry = params;
    *inquiry->reason_to_skip = plan_kernel(inquiry->problem, inquiry->plan);
}
#endif

#endif
