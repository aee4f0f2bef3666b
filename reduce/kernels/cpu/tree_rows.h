/* The rows and gather walks in the fixed order. An item is LANES rows. */
#include "cpu/tree_fold.h"

FUNCTION void fold_item(const reduce_params *params, long long item, long long part, state *stack) {
    row_starts rows;
    find_rows(params, item * LANES, rows.each);
    fold_rows(params, &rows, smaller(LANES, params->output_count - item * LANES),
              params->reduced_count, part_leaves(params, part), stack);
}

#define finish_item finish_lanes

#define ONE_STATE 0
#include "cpu/blocks.h"
