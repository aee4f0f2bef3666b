#include "any_tree.h"

#include "ops.h"

warp_status tree_accept(const job *work, recipe *chosen) {
    const reduce_problem *problem = &work->problem;
    if (!problem->reproducible)
        return decline("is only for problems that ask to be reproducible");
    bool float_total = warp_dtype_kind_of(op_accumulator(FAMILY_TOTAL, problem)) == WARP_KIND_FLOAT;
    for (int i = 0; i < problem->op_count; i++) {
        if (problem->ops[i] == REDUCE_LOGSUMEXP)
            return decline("cannot make logsumexp reproducible: exponentials differ by backend");
        if (problem->ops[i] == REDUCE_PROD && float_total)
            return decline("does not offer a reproducible prod of floats");
    }
    recipe_define(chosen, "FIXED_ORDER", 1);
    return WARP_OK;
}
