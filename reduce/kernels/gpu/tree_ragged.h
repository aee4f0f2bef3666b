/* tree, for ragged rows: a block takes a share, and folds each of its leaves into that leaf's slot
 * of a table. A second launch joins the parts of each long row.
 * Needs: two shares of slots in shared memory, since a part may begin in a share's last slot.
 * Order: each row has the one that it would have alone.
 * Loses: to `segments`, by a search for each leaf and a load for each element. */
#include "gpu/tree_leaves.h"
#include "gpu/tree_table.h"

#include "gpu/segments_store.h"
#include "tree/ragged_rows.h"

enum { SHARE_SLOTS = TABLE_NODES, WINDOW_SLOTS = 2 * SHARE_SLOTS };

typedef struct slot_use {
    unsigned short leaves;  /* of the largest subtree that begins here; 0 in a gap */
    unsigned short root_of; /* if it is a whole part: 1 + its row, from the first; else 0 */
} slot_use;

/* Folds the leaf in slot `at` of the share's window, if one of its parts has one there. */
FUNCTION slot_use fill_slot(const reduce_params *params, share_rows rows, count_type share,
                            unsigned at, state *node) {
    slot_use use = {0, 0};
    const count_type slot = share * SHARE_SLOTS + at;
    const count_type next =
        at < SHARE_SLOTS ? row_from_slot(params, slot + 1, rows.first, rows.end) : rows.end;
    if (next == 0)
        return use;
    const ragged_row row = ragged_row_at(params, next - 1);
    const count_type number = slot - row.slot, place = number % SHARE_SLOTS;
    if (number >= row.leaves || at - place >= SHARE_SLOTS)
        return use;
    const tree_row elements = {(const element_bits *)start_of(params, row), row.length};
    warp_store_shared(node, fold_leaf(params, elements, number));
    const count_type bits = place | SHARE_SLOTS;
    use.leaves = (unsigned short)fewer(bits & (0 - bits), row.leaves - number);
    use.root_of = (unsigned short)(place == 0 ? next - rows.first + 1 : 0);
    return use;
}

/* Whether a slot takes in the one `span` after it. Only bad offsets fail the second test. */
FUNCTION bool joins_at(const slot_use *use, unsigned span) {
    return warp_load_shared(use).leaves > span && warp_load_shared(use + span).leaves - 1u < span;
}

FUNCTION void deliver_part(const reduce_params *params, count_type number, count_type share,
                           state total) {
    const ragged_row row = ragged_row_at(params, number);
    if (row.leaves <= SHARE_SLOTS)
        store_row(params, (extent)number, (extent)row.length, total);
    else
        warp_store(partials_of_row(params, row) + (share - share_of(params, row)), total);
}

WARP_KERNEL(fold_shares, BLOCK, reduce_params, params) {
    WARP_SHARED(state, nodes, WINDOW_SLOTS);
    WARP_SHARED(slot_use, uses, WINDOW_SLOTS);
    const unsigned thread = warp_thread_index();
    FOR_BLOCK_WORK(share, params.item_count, 1) {
        const share_rows rows = rows_of_share(&params, share);
        if (thread == 0)
            warp_store(long_rows(&params) + share, long_row_of(&params, rows));
        for (unsigned at = thread; at < WINDOW_SLOTS; at += BLOCK)
            warp_store_shared(uses + at, fill_slot(&params, rows, share, at, nodes + at));
        for (unsigned span = 1; span < SHARE_SLOTS; span *= 2) {
            warp_barrier();
            for (unsigned at = thread; at < WINDOW_SLOTS; at += BLOCK)
                if (joins_at(uses + at, span))
                    warp_store_shared(nodes + at, merge(warp_load_shared(nodes + at),
                                                        warp_load_shared(nodes + at + span)));
        }
        for (unsigned at = thread; at < WINDOW_SLOTS; at += BLOCK) {
            const unsigned root_of = warp_load_shared(uses + at).root_of;
            if (root_of)
                deliver_part(&params, rows.first + root_of - 2, share,
                             warp_load_shared(nodes + at));
        }
        warp_barrier(); /* before the next share overwrites the table */
    }
}

/* Thread 0 gets the total of `parts` states, which the whole block joins in place. */
FUNCTION state join_parts(node_table table, state *partials, count_type parts) {
    enum { FAN_IN = TABLE_RADIX * TABLE_NODES };
    for (;; parts = (parts - 1) / FAN_IN + 1) {
        for (count_type first = 0; first < parts; first += FAN_IN) {
            join_partials(table, partials + first, (unsigned)fewer(parts - first, FAN_IN));
            if (warp_thread_index() == 0)
                warp_store(partials + first / FAN_IN, warp_load_shared(table_at(table, 0, 0)));
            warp_barrier();
        }
        if (parts <= FAN_IN)
            return warp_load(partials);
    }
}

WARP_KERNEL(join_long_rows, BLOCK, reduce_params, params) {
    WARP_SHARED(state, slots, TABLE_SLOT(TABLE_NODES));
    const node_table table = {slots, params.tree.across, 1};
    FOR_BLOCK_WORK(share, params.item_count, 1) {
        const long long number = warp_load(long_rows(&params) + share);
        if (number == NO_LONG_ROW)
            continue;
        const ragged_row row = ragged_row_at(&params, (count_type)number);
        const state total =
            join_parts(table, partials_of_row(&params, row), parts_of(&params, row));
        if (warp_thread_index() == 0)
            store_row(&params, (extent)number, (extent)row.length, total);
    }
}
