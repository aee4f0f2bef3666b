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

int64_t tree_ragged_slots(const job *work) {
    return work->shape.reduced.count / LEAF_ELEMENTS + larger(work->problem.segment_count, 1);
}

void tree_choose_ragged(recipe *chosen) {
    chosen->walk = "tree_ragged";
    chosen->kernels[0] = "fold_shares";
    chosen->kernels[1] = "join_long_rows";
}

void tree_arrange_ragged(const job *work, int64_t share_slots, int64_t lanes, schedule *planned) {
    reduce_params *params = &planned->params[0];
    params->tree = (tree_params){.part_nodes = divisor_of(share_slots), .across = divisor_of(1)};
    params->item_count = divide_up(tree_ragged_slots(work), share_slots);
    planned->partial_bytes = 2 * params->item_count * work->state_capacity_bytes * lanes;
    planned->counter_count = params->item_count * (int64_t)(sizeof(long long) / sizeof(unsigned));
    planned->params[1] = *params;
}
