/* The select_along walk: an item is a row, and the lanes run along it. */
#include "cpu/select_scan.h"

FUNCTION void select_in_item(const reduce_params *params, long long item, long long part) {
    const row_view row = row_of(params, item);
    top_list list;
    const state total =
        scan_along(params, row, part_of(params, part, row.length, TILE_ELEMENTS), &list);
    deliver(params, item, part, &list, &total, 0);
}

#include "cpu/select_blocks.h"
