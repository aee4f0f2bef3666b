/* What the GPU's and the cpu's strategies for topk and argtopk share. */
#ifndef REDUCE_SELECT_H
#define REDUCE_SELECT_H

#include "arithmetic.h"
#include "problem.h"
#include "strategy.h"

/* Declines a job with neither op, and else tells the kernel which outputs it has. */
static inline warp_status select_define_ops(const job *work, recipe *chosen) {
    if (!(work->demands & DEMAND_SELECTION))
        return decline("is for topk and argtopk");
    recipe_define(chosen, "TOPK_OUTPUT", problem_output_of(&work->problem, REDUCE_TOPK));
    recipe_define(chosen, "ARGTOPK_OUTPUT", problem_output_of(&work->problem, REDUCE_ARGTOPK));
    recipe_define(chosen, "FUSED", work->state_bytes > 0);
    recipe_define(chosen, "SEGMENTED", work->problem.segmented);
    return WARP_OK;
}

static inline int64_t select_row_count(const job *work, const layout *shape) {
    return work->problem.segmented ? larger(work->problem.segment_count, 1) : shape->kept.count;
}

/* With segments, the mean. */
static inline int64_t select_row_length(const job *work) {
    int64_t rows = work->problem.segmented ? select_row_count(work, &work->shape) : 1;
    return larger(work->shape.reduced.count / rows, 1);
}

#endif
