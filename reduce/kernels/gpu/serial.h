/* serial: a thread folds a whole row by itself.
 * Needs: nothing.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: unless rows are tiny or interleaved, since a warp's loads scatter. */
#include "gpu/thread.h"

WARP_KERNEL(serial, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(first, params.output_count, BLOCK) {
        count_type output = first + warp_thread_index();
        if (output < (count_type)params.output_count)
            store_output(&params, output, thread_fold(&params, output, 0, 1));
    }
}
