/* warp_down: GROUP lanes fold a row, then shuffle their states down into the first lane.
 * Needs: nothing.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: on few long rows, which leave most of the device idle. */
#include "gpu/thread.h"

WARP_KERNEL(warp_down, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(first, params.output_count, BLOCK / GROUP) {
        count_type output = first + warp_thread_index() / GROUP;
        bool exists = output < (count_type)params.output_count;
        /* Lanes without a row stay, since a shuffle needs the whole warp. */
        state folded = exists ? thread_fold(&params, output, 0, 1) : identity();
        UNROLLED
        for (int distance = GROUP / 2; distance > 0; distance /= 2) {
            state above = warp_shuffle_down(folded, distance);
            if (warp_thread_index() % GROUP < (unsigned)distance)
                folded = merge(folded, above);
        }
        if (exists && warp_thread_index() % GROUP == 0)
            store_output(&params, output, folded);
    }
}
