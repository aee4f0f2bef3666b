/* The short_rows walk: LANES contiguous rows are transposed in registers, so that each lane folds a
 * row and no lanes need merging. An item is those rows. A row is any number of tiles of UNROLL
 * elements and then one of LENGTH; if PACKED, it is that tile alone, and rows have no gaps. */
#include "cpu/transpose.h"

/* The last square overlaps the one before it; only a row shorter than a square reads past its end.
 */
FUNCTION state absorb_columns(const reduce_params *params, state folded, const row_starts *rows,
                              long long at, int count) {
    prefetch(PACKED ? rows->packed : rows->each[0], params->ahead + at * LANES, count * LANES);
    element_bits columns[MAX_TILE + SIDE];
    UNROLLED
    for (int done = 0; done < count; done += SIDE) {
        int first = done + SIDE > count && count > SIDE ? count - SIDE : done;
        load_square(rows, at + first, columns + first);
    }
#ifdef FIXED_ORDER /* which brings whole rows only */
    return fold_short_row(columns);
#endif
    return absorb(folded, spaced_tile(columns, count, SPLAT(index_lanes, at), 1));
}

FUNCTION void fold_item(const reduce_params *params, long long item, long long part,
                        state *states) {
    (void)part;
    const long long first = item * LANES;
    row_starts rows = {.packed = (const element *)params->input + first * LENGTH};
    element padded[PACKED ? LANES * LENGTH + SIDE : 1];
    if (PACKED) {
        long long left = (params->output_count - first) * LENGTH;
        if (left < LANES * LENGTH + SIDE) {
            __builtin_memset(padded, 0, sizeof padded);
            rows.packed = __builtin_memcpy(padded, rows.packed, left * sizeof *padded);
        }
    } else {
        find_rows(params, first, rows.each);
    }

    state folded = identity();
    long long at = 0;
    for (; !PACKED && at < params->reduced_count - LENGTH; at += UNROLL)
        folded = absorb_columns(params, folded, &rows, at, UNROLL);
    states[0] = absorb_columns(params, folded, &rows, at, LENGTH);
}

#define finish_item finish_lanes

#define ONE_STATE 1
#include "cpu/blocks.h"
