/* The second launch of two_pass and columns: part of a warp, or a whole block if they are many,
 * merges each output's partials. */
#include "gpu/grid.h"

#if SPLIT
WARP_KERNEL(merge_partials, BLOCK, reduce_params, params) {
    const unsigned threads = (unsigned)params.merging_threads.value;
    const division thread = divide(warp_thread_index(), params.merging_threads);
    FOR_BLOCK_WORK(first, params.output_count, divide(BLOCK, params.merging_threads).quotient) {
        count_type output = first + thread.quotient;
        bool exists = output < (count_type)params.output_count;
        state folded = exists ? thread_fold_partials(&params, output, threads) : identity();
        folded = threads > WARP_LANES ? block_total(folded) : butterfly(folded, (int)threads);
        if (exists && thread.remainder == 0)
            store_output(&params, output, folded);
    }
}
#endif
