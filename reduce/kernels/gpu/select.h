/* select: groups of lanes keep the top k of a row in registers, and fold the fused ops as they go.
 * A row gets one group, a team of TEAM in one block, or such teams in several blocks.
 * Needs: for rows that blocks share, a list and a state of scratch for each part, and a counter.
 * Order: fixed by the plan and the offsets, so runs repeat bit for bit.
 * Loses: on rising input and on rows only a few times k long, where every tile changes the list. */
#include "gpu/select_store.h"

/* This block's part of a row, whose parts have the scratch from `first_slot` on. */
typedef struct row_part {
    count_type number, parts;
    long long first_slot;
    unsigned *counter;
} row_part;

FUNCTION void select_in_row(const reduce_params *params, row_view row, row_part part,
                            unsigned team) {
    const bool exists = row.number < (count_type)params->output_count;
    const bool leads = exists && team_place(team) == 0;
    top_list list = empty_list((unsigned)params->select.k);
    state total =
        scan_row(params, row, part.number * team + team_place(team), part.parts * team, &list);
    /* The last block to arrive goes round again, with the parts as its input. */
    for (bool has_all = part.parts == 1;; has_all = true) {
        join_lists(&list, team);
        total = join_states(total, team);
        if (has_all)
            break;
        if (leads)
            leave_part(params, part.first_slot + part.number, &list, total);
        if (!block_arrives_last(part.counter, part.parts))
            return;
        list = empty_list(list.k);
        offer_parts(params, part.first_slot, part.parts, exists, team, &list);
        total = fold_states(params, part.first_slot, exists ? part.parts : 0, team);
    }
    store_results(params, row, leads, &list, total);
}

enum { BLOCK_ROWS = BLOCK / GROUP / TEAM };

FUNCTION count_type row_of_group(count_type first_row) {
    return first_row + warp_thread_index() / GROUP % BLOCK_ROWS;
}

FUNCTION row_view no_row(const reduce_params *params) {
    row_view none = {input_of(params), 0, (count_type)params->output_count};
    return none;
}

#if SEGMENTED
#include "gpu/select_segments.h"
#else
WARP_KERNEL(select_rows, BLOCK, reduce_params, params) {
    const count_type parts = SPLIT ? (count_type)params.parts.value : 1;
    FOR_BLOCK_WORK(number, params.item_count * parts, 1) {
        /* Neighbouring blocks take neighbouring outputs, so that together they read whole rows. */
        division item = {0, number};
        if (SPLIT)
            item = divide(number, params.row_tiles);
        const count_type output = row_of_group(item.remainder * BLOCK_ROWS);
        row_view row = no_row(&params);
        if (output < (count_type)params.output_count) {
            row.start += kept_place(&params, output).input;
            row.length = (count_type)params.reduced_count;
            row.number = output;
        }
        const row_part part = {item.quotient, parts, (long long)output * (long long)parts,
                               params.arrivals + item.remainder};
        select_in_row(&params, row, part, TEAM);
    }
}
#endif
