/* The segments walk: each block takes an equal share of the rows and elements, LANES rows at a
 * time, and a second launch joins the rows that cross blocks. The plan and the offsets alone fix
 * the shares, so results never depend on which thread took which. */
#include "cpu/vectors.h"

#include "cpu/segments_share.h"

#include "cpu/segments_group.h"

/* The lanes of `total` lie along the row. */
static __attribute__((noinline)) void store_row(const reduce_params *params, extent row,
                                                extent length, state total) {
    store_group(params, row, 1, SPLAT(i64_lanes, length), rows_into_lanes(&total, 1));
}

#include "segments/summary.h"

/* Folds and stores the rows between the share's first and last, from element `next` on. */
FUNCTION void fold_whole_rows(const reduce_params *params, share own, extent next) {
    const extent short_limit =
        (extent)smaller(own.end.element, params->reduced_count - SHORT_LENGTH);
    for (extent first = own.begin.row + 1; first < own.end.row; first += LANES) {
        const int count = (int)smaller(own.end.row - first, LANES);
        if (count == LANES && try_short_group(params, first, next, short_limit))
            next = *offset_address(params, first + LANES);
        else
            next = fold_group(params, first, count, next, own.end.element);
    }
}

/* The share's part of the row that holds one of its ends. */
FUNCTION state fold_cut_row(const reduce_params *params, cut within, extent from, extent to) {
    return fold_long_row(params, clamped(within.row_begin, 0, from), from, to);
}

__attribute__((visibility("default"))) void fold(const reduce_params *shared, unsigned block,
                                                 unsigned worker) {
    (void)worker;
    const reduce_params copy = *shared, *params = &copy; /* which no store can change */
    const share own = find_share(shared, block);
    summary left = empty_summary();
    extent tail_begin = own.begin.element;
    if (own.begin.row < own.end.row) {
        const extent row_end = offset_of(params, own.begin.row + 1);
        const extent head_end = clamped(row_end, own.begin.element, own.end.element);
        left.head = fold_cut_row(shared, own.begin, own.begin.element, head_end);
        left.row = own.begin.row;
        left.length = row_end - own.begin.row_begin;
        fold_whole_rows(params, own, head_end);
        tail_begin = clamped(own.end.row_begin, head_end, own.end.element);
    }
    if (SPLIT) {
        left.tail = fold_cut_row(shared, own.end, tail_begin, own.end.element);
        ((summary *)params->partials)[block] = left;
    } else {
        store_first_row(shared, left);
    }
}

#if SPLIT
__attribute__((visibility("default"))) void merge_partials(const reduce_params *params,
                                                           unsigned block, unsigned worker) {
    (void)block, (void)worker;
    summary *summaries = params->partials;
    const long long count = params->segments.shares.value;
    for (long long distance = 1; distance < count; distance *= 2)
        for (long long at = 0; at + distance < count; at += 2 * distance)
            summaries[at] = append(params, summaries[at], summaries[at + distance]);
    store_first_row(params, summaries[0]);
}
#endif
