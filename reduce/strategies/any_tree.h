/* What the strategies that follow kernels/tree/order.h share. */
#ifndef REDUCE_ANY_TREE_H
#define REDUCE_ANY_TREE_H

#include "arithmetic.h"
#include "strategy.h"

/* Declines what no order makes reproducible, and marks the recipe's kernel as FIXED_ORDER. */
warp_status tree_accept(const job *work, recipe *chosen);

/* For kernels/tree/ragged_rows.h: the slots of all rows, and what a schedule with shares of
 * `share_slots` needs on any device, where a state has `lanes` lanes. */
int64_t tree_ragged_slots(const job *work);
void tree_choose_ragged(recipe *chosen);
void tree_arrange_ragged(const job *work, int64_t share_slots, int64_t lanes, schedule *planned);

static inline int64_t tree_leaves(int64_t length) {
    return larger(divide_up(length, LEAF_ELEMENTS), 1);
}

#endif
