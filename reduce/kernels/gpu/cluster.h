/* cluster: each block of a cluster folds a part of a row, and the first reads the others' totals
 * straight from their shared memory.
 * Needs: Hopper or later.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: on rows long enough to keep more than CLUSTER blocks busy. */
#include "gpu/block.h"

WARP_CLUSTER_KERNEL(cluster, BLOCK, CLUSTER, reduce_params, params) {
    WARP_SHARED(state, partial, 1);
    unsigned thread = warp_thread_index();
    unsigned part = warp_cluster_rank();
    for (count_type output = warp_block_index() / CLUSTER; output < (count_type)params.output_count;
         output += warp_grid_blocks() / CLUSTER) {
        state folded = block_total(thread_fold(&params, output, part, CLUSTER));
        if (thread == 0)
            warp_store_shared(partial, folded);
        warp_cluster_barrier();
        if (part == 0 && thread < WARP_LANES) {
            state total = butterfly(warp_load_cluster(partial, thread % CLUSTER), CLUSTER);
            if (thread == 0)
                store_output(&params, output, total);
        }
        warp_cluster_barrier(); /* no block may leave while its memory is being read */
    }
}
