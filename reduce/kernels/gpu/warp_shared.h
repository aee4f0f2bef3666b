/* warp_shared: a block folds a row; each warp shuffles, and the first joins the warps' totals.
 * Needs: one state of shared memory for each warp.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: on short rows, and when there are too few rows to fill the device. */
#include "gpu/block.h"

WARP_KERNEL(warp_shared, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(output, params.output_count, 1) {
        state total = block_total(thread_fold(&params, output, 0, 1));
        if (warp_thread_index() == 0)
            store_output(&params, output, total);
    }
}
