/* atomic: each block folds a part of a row and adds it to one shared total, which the last block to
 * finish converts, stores and clears.
 * Needs: ops that merge by addition; one state of scratch and a counter for each output.
 * Order: as blocks happen to finish, so float results vary, and the chain grows with the parts.
 * Loses: when many blocks queue on one address. */
#include "gpu/grid.h"

WARP_KERNEL(atomic, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(number, params.output_count * params.parts.value, 1) {
        division item = divide(number, params.parts);
        count_type output = item.quotient;
        state partial = block_fold_part(&params, item);
        if (warp_thread_index() != 0)
            continue;
        state *total = partials_of(&params, output);
#define FIELD(member, type, name) warp_atomic_add(&total->member.name, partial.member.name);
        EACH_FIELD
#undef FIELD
        if (arrives_last(&params, output)) {
            store_output(&params, output, warp_load(total));
            warp_store(total, identity());
        }
    }
}
