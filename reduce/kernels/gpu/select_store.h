/* Writing a row's results. The whole warp calls, and the groups that `lead` write. */
#include "gpu/select_join.h"

#include "gpu/segments_store.h"

/* Of the positions below 64, a bit for each that the group's list holds. */
FUNCTION unsigned long long listed_positions(const top_list *list, unsigned *listed) {
    unsigned long long positions = 0;
    *listed = 0;
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++) {
        candidate held = list->slots[slot];
        *listed += warp_count_lanes(group_share(warp_ballot(held.key > 0)));
        if (held.key > 0 && held.position < 64)
            positions |= 1ull << held.position;
    }
    return warp_sum_in(warp_parts(GROUP), positions);
}

/* A short list goes on with the lowest value, at the first positions that it lacks. */
FUNCTION void complete_list(top_list *list) {
    unsigned place;
    const unsigned long long listed = listed_positions(list, &place);
    unsigned position = 0;
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        for (; place <= slot * GROUP + group_member() && place < list->k; position++)
            if (!(listed >> position & 1)) {
                list->slots[slot].position = position;
                place++;
            }
}

FUNCTION long long output_of(const reduce_params *params, row_view row) {
    return SEGMENTED ? (long long)row.number : kept_place(params, row.number).output;
}

FUNCTION void store_place(const reduce_params *params, row_view row, unsigned place,
                          candidate chosen) {
    const long long at = output_of(params, row) * params->select.k + place;
#if TOPK_OUTPUT >= 0
    element_bits element = element_of_key(chosen.key);
    /* Only the input knows the sign of a zero. */
    if (ELEMENT_KIND == KIND_FLOAT && chosen.key == ZERO_KEY && chosen.position < row.length)
        element = load_element(params, row, (count_type)chosen.position);
    extremum_state value = {rank_of(element, false)};
    warp_store((extremum_result *)params->outputs[TOPK_OUTPUT] + at, extremum_finish(value, false));
#endif
#if ARGTOPK_OUTPUT >= 0
    warp_store((long long *)params->outputs[ARGTOPK_OUTPUT] + at,
               chosen.position < row.length ? (long long)chosen.position : -1ll);
#endif
}

FUNCTION void store_results(const reduce_params *params, row_view row, bool leads, top_list *list,
                            state total) {
    if (in_any_lane(leads && list->kth.key == 0))
        complete_list(list);
    if (!leads)
        return;
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        if (slot * GROUP + group_member() < list->k)
            store_place(params, row, slot * GROUP + group_member(), list->slots[slot]);
    if (group_member() == 0)
        store_row(params, (extent)output_of(params, row), (extent)row.length, total);
}
