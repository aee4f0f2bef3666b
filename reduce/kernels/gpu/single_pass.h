/* single_pass: each block folds a part of a row, and the last to finish folds the partials.
 * Needs: one state of scratch for each part, and a counter for each output.
 * Order: fixed by the plan, whichever block comes last, so runs repeat bit for bit.
 * Loses: when one block would do, by a round trip through memory. */
#include "gpu/grid.h"

WARP_KERNEL(single_pass, BLOCK, reduce_params, params) {
    WARP_SHARED(unsigned, is_last, 1);
    FOR_BLOCK_WORK(number, params.output_count * params.parts.value, 1) {
        division item = divide(number, params.parts);
        count_type output = item.quotient;
        state partial = block_fold_part(&params, item);
        if (params.parts.value == 1) { /* nobody to wait for */
            if (warp_thread_index() == 0)
                store_output(&params, output, partial);
            continue;
        }
        if (warp_thread_index() == 0) {
            warp_store(partials_of(&params, output) + item.remainder, partial);
            warp_store_shared(is_last, (unsigned)arrives_last(&params, output));
        }
        warp_barrier();
        bool finishes = warp_load_shared(is_last);
        warp_barrier(); /* before the next item overwrites it */
        if (finishes) {
            state total = block_total(thread_fold_partials(&params, output, BLOCK));
            if (warp_thread_index() == 0)
                store_output(&params, output, total);
        }
    }
}
