/* Ragged rows in the fixed order: a block takes a share, one row at a time. A second launch joins
 * the parts of each long row. */
#include "cpu/tree_fold.h"

#include "cpu/segments_store.h"
#include "tree/ragged_rows.h"

/* Folds a part of a row, and stores it as the result or as a partial. Gives its leaves' count. */
static long long fold_part(const reduce_params *params, count_type number, count_type share,
                           state *stack) {
    const ragged_row row = ragged_row_at(params, number);
    const count_type part = share - share_of(params, row), parts = parts_of(params, row);
    if (part >= parts)
        return 0;
    const long long first = part * params->tree.part_nodes.value;
    const range leaves = {first, smaller(first + params->tree.part_nodes.value, row.leaves)};
    const row_starts rows = {.each = {start_of(params, row)}};
    fold_rows(params, &rows, 1, row.length, leaves, stack);
    if (parts == 1)
        store_group(params, (extent)number, 1, SPLAT(i64_lanes, row.length), stack[0]);
    else
        partials_of_row(params, row)[part] = stack[0];
    return leaves.end - leaves.begin;
}

__attribute__((visibility("default"))) void fold_shares(const reduce_params *params, unsigned share,
                                                        unsigned worker) {
    const share_rows rows = rows_of_share(params, share);
    long_rows(params)[share] = long_row_of(params, rows);
    state *stack = (state *)params->workspace + worker * params->workspace_pitch;
    long long allowed = 2 * params->tree.part_nodes.value; /* which only bad offsets use up */
    for (count_type row = rows.first - (rows.first > 0); row < rows.end && allowed > 0; row++)
        allowed -= fold_part(params, row, share, stack);
}

__attribute__((visibility("default"))) void join_long_rows(const reduce_params *params,
                                                           unsigned share, unsigned worker) {
    (void)worker;
    const long long number = long_rows(params)[share];
    if (number == NO_LONG_ROW)
        return;
    const ragged_row row = ragged_row_at(params, (count_type)number);
    state *partials = partials_of_row(params, row);
    merge_pairwise(partials, parts_of(params, row), 1);
    store_group(params, (extent)number, 1, SPLAT(i64_lanes, row.length), partials[0]);
}
