/* What the strategies that follow kernels/tree/order.h share. */
#ifndef REDUCE_ANY_TREE_H
#define REDUCE_ANY_TREE_H

#include "arithmetic.h"
#include "strategy.h"

/* Declines what no order makes reproducible, and marks the recipe's kernel as FIXED_ORDER. */
warp_status tree_accept(const job *work, recipe *chosen);

static inline int64_t tree_leaves(int64_t length) {
    return larger(divide_up(length, LEAF_ELEMENTS), 1);
}

#endif
