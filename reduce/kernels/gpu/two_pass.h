/* two_pass: each block folds a part of a row, then a second launch folds the partials.
 * Needs: one state of scratch for each part.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: on small inputs, where the second launch dominates. */
#include "gpu/second_pass.h"

WARP_KERNEL(two_pass, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(number, params.output_count * params.parts.value, 1) {
        division item = divide(number, params.parts);
        state partial = block_fold_part(&params, item);
        if (warp_thread_index() == 0)
            warp_store(partials_of(&params, item.quotient) + item.remainder, partial);
    }
}
