/* Finding a block's share of the ragged rows. */
#include "segments/path.h"

FUNCTION extent offset_of(const reduce_params *params, extent row) {
    return inside_input(params, *offset_address(params, row));
}

static cut find_cut(const reduce_params *params, unsigned number) {
    const extent rows = (extent)params->output_count;
    const long long step =
        first_step(params, number, offset_of(params, 0), offset_of(params, rows));
    extent low = number == params->segments.shares.value ? rows : 0, high = number ? rows + 1 : 1;
    while (high - low > 1) {
        const extent middle = low + (high - low) / 2;
        *(step_of(middle, offset_of(params, middle)) <= step ? &low : &high) = middle;
    }
    return cut_at(step, low, offset_of(params, low), offset_of(params, clamped(high, 0, rows)));
}

FUNCTION share find_share(const reduce_params *params, unsigned number) {
    return share_between(params, find_cut(params, number), find_cut(params, number + 1));
}
