/* The rows walk: lanes run along the innermost reduced axis. An item is LANES rows, so that their
 * lanes are merged, finished and stored a whole vector at a time. */
#include "cpu/along.h"

FUNCTION long long rows_of_item(const reduce_params *params, long long item) {
    return smaller(LANES, params->output_count - item * LANES);
}

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *states) {
    range positions = part_of(params, part, params->reduced_count, UNROLL * LANES);
    for (long long row = 0; row < rows_of_item(params, item); row++) {
        const element *start = params->input;
        start += kept_place(params, item * LANES + row).input;
        states[row] = fold_row(params, start, positions);
    }
}

FUNCTION void finish_item(const reduce_params *params, long long item, state *states) {
    long long count = rows_of_item(params, item);
    store_outputs(params, item * LANES, count, rows_into_lanes(states, count));
}

#define ONE_STATE 0
#include "cpu/blocks.h"
