/* The select_segments walk: each block takes an equal share of the ragged rows and their elements.
 * It leaves two parts: its head, of the first row that ends in it, and its tail, of the row that
 * goes on after it. The parts of one row thus lie side by side, and a second launch joins them. */
#include "cpu/select_scan.h"

#include "cpu/segments_share.h"

FUNCTION row_view row_between(const reduce_params *params, extent row, extent begin, extent end) {
    const element *start =
        (const element *)params->input + begin * INNER_REDUCED_AXIS(params).stride;
    return (row_view){start, end - begin, row};
}

/* Elements `from` to `to` - 1 of the input, in the row that starts at `begin`. Not inlined,
 * which saves compiling it three times. */
static __attribute__((noinline)) state scan_between(const reduce_params *shared, extent begin,
                                                    extent from, extent to, top_list *list) {
    const reduce_params copy = *shared, *params = &copy; /* which no store can change */
    return scan_along(params, row_between(params, 0, begin, to), (range){from - begin, to - begin},
                      list);
}

static void leave_cut_row(const reduce_params *params, long long slot, cut within, extent from,
                          extent to) {
    top_list list;
    const state total = scan_between(params, clamped(within.row_begin, 0, from), from, to, &list);
    leave_part(params, slot, &list, &total, 0);
}

__attribute__((visibility("default"))) void fold(const reduce_params *params, unsigned block,
                                                 unsigned worker) {
    (void)worker;
    const share own = find_share(params, block);
    extent next = own.begin.element;
    for (extent row = own.begin.row; row < own.end.row; row++) {
        const extent begin = next;
        next = clamped(offset_of(params, row + 1), begin, own.end.element);
        if (row == own.begin.row) {
            leave_cut_row(params, 2 * block, own.begin, begin, next);
            continue;
        }
        top_list list;
        const state total = scan_between(params, begin, begin, next, &list);
        store_row(params, row_between(params, row, begin, next), &list, &total, 0);
    }
    if (own.begin.row == own.end.row)
        leave_cut_row(params, 2 * block, own.begin, next, next);
    leave_cut_row(params, 2 * block + 1, own.end, next, own.end.element);
}

FUNCTION bool ends_a_row(share own) {
    return own.begin.row < own.end.row;
}

/* A block for each share, which stores the row of its head. */
__attribute__((visibility("default"))) void merge_partials(const reduce_params *params,
                                                           unsigned block, unsigned worker) {
    (void)worker;
    const share own = find_share(params, block);
    if (!ends_a_row(own))
        return;
    long long first = 2 * block;
    while (first > 0 && !ends_a_row(find_share(params, first / 2 - 1)))
        first -= 2;
    first -= first > 0; /* the tail of the share in which the previous row ended */
    const extent begin = own.begin.row_begin;
    const extent end = clamped(offset_of(params, own.begin.row + 1), begin, params->reduced_count);
    store_parts(params, row_between(params, own.begin.row, begin, end), first,
                2 * block + 1 - first);
}
