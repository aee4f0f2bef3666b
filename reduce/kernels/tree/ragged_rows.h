/* Sharing out ragged rows in the fixed order. The leaves of all rows are numbered in one run of
 * slots, with gaps. A share is `part_nodes` slots, a power of two, and a row is cut into parts of
 * as many leaves, which are subtrees. Each share takes the parts that begin in it.
 *
 * The parts of a long row go to `partials`, and long_rows tells the second launch which long row,
 * if any, begins in each share. Offsets are not trusted: no access leaves its buffer. */
#include "segments/rows.h"
#include "tree/order.h"

enum { NO_LONG_ROW = -1 };

typedef struct ragged_row {
    count_type begin, length, slot, leaves;
} ragged_row;

FUNCTION count_type begin_of(const reduce_params *params, count_type row) {
    return (count_type)inside_input(params, *offset_address(params, (extent)row));
}

/* This leaves room for each earlier row's last leaf, and needs no running sum. */
FUNCTION count_type slot_of(const reduce_params *params, count_type row) {
    return begin_of(params, row) / LEAF_ELEMENTS + row;
}

FUNCTION ragged_row ragged_row_at(const reduce_params *params, count_type row) {
    const count_type begin = begin_of(params, row), end = begin_of(params, row + 1);
    const count_type length = end > begin ? end - begin : 0;
    const ragged_row found = {begin, length, slot_of(params, row), leaves_of(length)};
    return found;
}

FUNCTION const void *start_of(const reduce_params *params, ragged_row row) {
    return (const char *)params->input + reduced_offset(params, row.begin) * ELEMENT_BYTES;
}

/* The first of rows `low` to `high` - 1 that begins at `slot` or later; else `high`. */
FUNCTION count_type row_from_slot(const reduce_params *params, count_type slot, count_type low,
                                  count_type high) {
    while (low < high) {
        const count_type middle = low + (high - low) / 2;
        if (slot_of(params, middle) < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Rows `first` to `end` - 1 begin in the share, and the row before them may go on in it. */
typedef struct share_rows {
    count_type first, end;
} share_rows;

FUNCTION share_rows rows_of_share(const reduce_params *params, count_type share) {
    const count_type slots = (count_type)params->tree.part_nodes.value;
    const count_type rows = (count_type)params->output_count;
    share_rows found;
    found.first = row_from_slot(params, share * slots, 0, rows);
    found.end =
        row_from_slot(params, (share + 1) * slots, found.first, fewer(found.first + slots, rows));
    return found;
}

FUNCTION count_type share_of(const reduce_params *params, ragged_row row) {
    return divide(row.slot, params->tree.part_nodes).quotient;
}

FUNCTION count_type parts_of(const reduce_params *params, ragged_row row) {
    return divide(row.leaves - 1, params->tree.part_nodes).quotient + 1;
}

/* A long row that begins in share b and has p parts uses 2b to 2b + p - 1. The next begins in
 * share b + p - 1 or later, so they never overlap. */
FUNCTION state *partials_of_row(const reduce_params *params, ragged_row row) {
    return (state *)params->partials + 2 * (long long)share_of(params, row);
}

/* One for each share, in the scratch that other walks count arrivals in. */
FUNCTION long long *long_rows(const reduce_params *params) {
    return (long long *)params->arrivals;
}

FUNCTION long long long_row_of(const reduce_params *params, share_rows rows) {
    if (rows.first == rows.end || parts_of(params, ragged_row_at(params, rows.end - 1)) == 1)
        return NO_LONG_ROW;
    return (long long)rows.end - 1;
}
