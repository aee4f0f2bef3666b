/* warp_xor: GROUP lanes fold a row, then swap states in a butterfly, so that all hold the total.
 * Needs: nothing.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: on few long rows, which leave most of the device idle. */
#include "gpu/block.h"

WARP_KERNEL(warp_xor, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(first, params.output_count, BLOCK / GROUP) {
        count_type output = first + warp_thread_index() / GROUP;
        bool exists = output < (count_type)params.output_count;
        /* Lanes without a row stay, since a shuffle needs the whole warp. */
        state total = butterfly(exists ? thread_fold(&params, output, 0, 1) : identity(), GROUP);
        if (exists && warp_thread_index() % GROUP == 0)
            store_output(&params, output, total);
    }
}
