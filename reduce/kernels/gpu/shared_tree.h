/* shared_tree: a block folds a row, then halves its threads' states in shared memory.
 * Needs: one state of shared memory for each thread.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: to warp_shared, by a barrier for each halving. */
#include "gpu/block.h"

WARP_KERNEL(shared_tree, BLOCK, reduce_params, params) {
    WARP_SHARED(state, tree, BLOCK);
    FOR_BLOCK_WORK(output, params.output_count, 1) {
        warp_store_shared(tree + warp_thread_index(), thread_fold(&params, output, 0, 1));
        shared_table_total(tree, 1, BLOCK, 1);
        if (warp_thread_index() == 0)
            store_output(&params, output, warp_load_shared(tree));
    }
}
