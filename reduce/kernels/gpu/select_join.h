/* Joining the lists and the fused states of the groups that share a row. In a block they are a
 * team: groups take the block's rows in turns, so a team of `team` has its leader among the first
 * BLOCK / team threads. Several blocks share a row as parts, whose leaders meet in scratch. */
#include "gpu/select_scan.h"

#include "gpu/arrival.h"

FUNCTION unsigned team_place(unsigned team) {
    return warp_thread_index() / (BLOCK / team);
}

#if FUSED
FUNCTION state join_states(state folded, unsigned team) {
    WARP_SHARED(state, table, BLOCK / GROUP);
    folded = butterfly(folded, GROUP);
    if (team == 1)
        return folded;
    warp_barrier(); /* the previous call's totals have been read */
    if (group_member() == 0)
        warp_store_shared(table + warp_thread_index() / GROUP, folded);
    shared_table_total(table, 1, team, BLOCK / GROUP / team);
    return warp_load_shared(table + warp_thread_index() % (BLOCK / team) / GROUP);
}

FUNCTION state *partial_states(const reduce_params *params, long long slot) {
    return (state *)((char *)params->partials + params->select.states_at) + slot;
}

FUNCTION void leave_state(const reduce_params *params, long long slot, state total) {
    warp_store(partial_states(params, slot), total);
}

FUNCTION state fold_states(const reduce_params *params, long long first_slot, count_type parts,
                           unsigned team) {
    state levels[LEVELS];
    cascade_start(levels, 1);
    count_type steps = 0;
    for (count_type part = team_place(team) * GROUP + group_member(); part < parts;
         part += team * GROUP) {
        levels[0] = merge(levels[0], warp_load(partial_states(params, first_slot + part)));
        cascade_carry(levels, 1, ++steps);
    }
    return cascade_total(levels, 1);
}
#else /* the state is empty, and cannot be moved */
#define join_states(folded, team) (folded)
#define leave_state(params, slot, total) (void)(total)
#define fold_states(params, first_slot, parts, team) identity()
#endif

/* Leaders get their team's list. In each round the upper half of those left hands over to the
 * lower, a run at a time, until a run brings nothing. The whole block calls. */
FUNCTION void join_lists(top_list *list, unsigned team) {
    WARP_SHARED(candidate, table, SLOTS * BLOCK / 2);
    const unsigned thread = warp_thread_index();
    list_settle(list);
    for (unsigned half = BLOCK / 2; half >= BLOCK / team; half /= 2) {
        warp_barrier();
        if (thread >= half && thread < 2 * half) {
            UNROLLED
            for (int slot = 0; slot < SLOTS; slot++)
                warp_store_shared(table + slot * half + (thread - half), list->slots[slot]);
        }
        warp_barrier();
        for (unsigned slot = 0; slot < SLOTS; slot++) {
            candidate run = no_candidate();
            if (thread < half)
                run = warp_load_shared(table + slot * half + (thread ^ (GROUP - 1)));
            if (!in_any_lane(is_ahead(run, list->kth)))
                break;
            list_merge_run(list, run);
        }
    }
}

FUNCTION candidate *partial_list(const reduce_params *params, long long slot) {
    return (candidate *)params->partials + slot * params->select.k;
}

FUNCTION void leave_part(const reduce_params *params, long long slot, const top_list *list,
                         state total) {
    UNROLLED
    for (int i = 0; i < SLOTS; i++)
        if (i * GROUP + group_member() < list->k)
            warp_store(partial_list(params, slot) + i * GROUP + group_member(), list->slots[i]);
    if (group_member() == 0)
        leave_state(params, slot, total);
}

FUNCTION candidate load_listed(const reduce_params *params, long long slot, bool exists,
                               unsigned place) {
    return exists && place < params->select.k ? warp_load(partial_list(params, slot) + place)
                                              : no_candidate();
}

/* The team's lanes share out the parts' lists, and read each only as far as it is good. Lanes with
 * no row pass the same `all_parts`: if they left the first loop apart from the others, CUDA 13.0's
 * ptxas would not rejoin them before the vote, and the warp would hang. */
FUNCTION void offer_parts(const reduce_params *params, long long first_slot, count_type all_parts,
                          bool has_row, unsigned team, top_list *list) {
    const count_type parts = has_row ? all_parts : 0;
    const unsigned teammate = team_place(team) * GROUP + group_member();
    unsigned abreast = team * GROUP; /* lists that are read at once */
    while (abreast / 2 >= all_parts && abreast > 1)
        abreast /= 2;
    const unsigned readers = team * GROUP / abreast;
    for (count_type part = teammate / readers; in_any_lane(part < parts); part += abreast) {
        unsigned place = teammate % readers;
        candidate offered, next = load_listed(params, first_slot + part, part < parts, place);
        do {
            offered = next;
            next = load_listed(params, first_slot + part, part < parts, place += readers);
        } while (list_offer(list, offered));
    }
}
