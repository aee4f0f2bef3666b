/* tree: a block takes one part of a tile of outputs. Its threads fold leaves into a table, the
 * block joins the table, and the last block to arrive joins the parts.
 * Needs: BLOCK * UNROLL states of shared memory, LINE times as many if ACROSS; scratch and counters
 * if a row has several parts.
 * Order: that of tree/order.h, whatever the constants, the device and the layout.
 * Loses: when neither a row's neighbours nor neighbouring outputs are neighbours in memory. */
#include "gpu/tree_leaves.h"
#include "gpu/tree_table.h"

FUNCTION tree_row row_of(const reduce_params *params, count_type output) {
    tree_row row = {input_of(params) + kept_place(params, output).input,
                    LENGTH ? LENGTH : (count_type)params->reduced_count};
    return row;
}

#if ACROSS

/* A node is a leaf, and neighbouring threads take neighbouring outputs. */
FUNCTION void fill_table(const reduce_params *params, node_table table, count_type output,
                         count_type node, count_type nodes) {
    for (unsigned at = warp_thread_index() * LINE;; at += BLOCK * LINE) {
        division cell = divide(at, table.across);
        if (cell.quotient >= nodes)
            return;
        if (cell.remainder >= table.width)
            continue;
        tree_row row = row_of(params, output + cell.remainder);
        if (LINE > 1 && params->aligned) {
            state leaves[LINE];
            start_leaves(leaves);
            VISIT_LEAF(row.length, node + cell.quotient, absorb_abreast, params, row, leaves);
            UNROLLED
            for (int j = 0; j < LINE; j++)
                warp_store_shared(table_at(table, cell.quotient, cell.remainder + j), leaves[j]);
        } else {
            for (int j = 0; j < LINE; j++, row.start++)
                warp_store_shared(table_at(table, cell.quotient, cell.remainder + j),
                                  fold_leaf(params, row, node + cell.quotient));
        }
    }
}

#else

/* A node is LINE leaves, and neighbouring threads take neighbouring nodes. */
FUNCTION void fill_table(const reduce_params *params, node_table table, count_type output,
                         count_type node, count_type nodes) {
    for (unsigned at = warp_thread_index();; at += BLOCK) {
        division cell = divide(at, params->tree.part_nodes);
        if (cell.quotient >= table.width)
            return;
        if (cell.remainder < nodes)
            warp_store_shared(table_at(table, cell.remainder, cell.quotient),
                              fold_neighbours(params, row_of(params, output + cell.quotient),
                                              (node + cell.remainder) * LINE, params->aligned));
    }
}

#endif

WARP_KERNEL(tree, BLOCK, reduce_params, params) {
    WARP_SHARED(state, slots, TABLE_SLOT(TABLE_NODES));
    const count_type across = (count_type)params.tree.across.value;
    const count_type part_nodes = (count_type)params.tree.part_nodes.value;
    FOR_BLOCK_WORK(number, params.item_count * params.parts.value, 1) {
        /* Neighbouring blocks read neighbouring memory. */
        division item = divide(number, ACROSS ? params.row_tiles : params.parts);
        count_type tile_number = ACROSS ? item.remainder : item.quotient;
        count_type part = ACROSS ? item.quotient : item.remainder;
        count_type output = tile_number * across;
        count_type nodes = fewer((count_type)params.tree.row_nodes - part * part_nodes, part_nodes);
        node_table table = {slots, params.tree.across,
                            (unsigned)fewer((count_type)params.output_count - output, across)};
        fill_table(&params, table, output, part * part_nodes, nodes);
        join_table(table, (unsigned)nodes);
        if (climb(table, params.tree.fan_in,
                  (state *)params.partials + tile_number * params.tree.tile_states,
                  params.arrivals + tile_number * params.tree.tile_counters, part,
                  (count_type)params.parts.value)) {
            for (unsigned column = warp_thread_index(); column < table.width; column += BLOCK)
                store_output(&params, output + column,
                             warp_load_shared(table_at(table, 0, column)));
        }
        warp_barrier(); /* before the next item overwrites the table */
    }
}
