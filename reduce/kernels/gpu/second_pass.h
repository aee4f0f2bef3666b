/* The second launch of two_pass and columns: a warp, or a whole block if they are many, merges each
 * output's partials. */
#include "gpu/grid.h"

#if SPLIT
WARP_KERNEL(merge_partials, BLOCK, reduce_params, params) {
    bool by_blocks = params.partial_count > PARTIALS_FOR_EACH_LANE * WARP_LANES;
    unsigned threads = by_blocks ? BLOCK : WARP_LANES;
    FOR_BLOCK_WORK(first, params.output_count, BLOCK / threads) {
        count_type output = first + warp_thread_index() / threads;
        bool exists = output < (count_type)params.output_count;
        state folded = exists ? thread_fold_partials(&params, output, threads) : identity();
        folded = by_blocks ? block_total(folded) : butterfly(folded, WARP_LANES);
        if (exists && warp_thread_index() % threads == 0)
            store_output(&params, output, folded);
    }
}
#endif
