/* The entry points of every cpu kernel. Work comes in items of `item_states` states, which a walk
 * defines by two functions:
 *
 *   fold_item(params, item, part, states)  folds one part of the reduced elements; `states` has
 *                                          room for LEVELS times as many as it leaves
 *   finish_item(params, item, states)      turns the states of all parts, merged, into outputs
 *
 * It defines ONE_STATE as 1 if that is all an item has. The plan alone fixes the parts, so results
 * never depend on which thread took which. */

__attribute__((visibility("default"))) void fold(const reduce_params *shared, unsigned block,
                                                 unsigned worker) {
    const reduce_params own = *shared, *params = &own; /* which no store can change */
    const long long parts = SPLIT ? params->parts.value : 1;
    state *workspace = (state *)params->workspace + worker * params->workspace_pitch;
    long long first = block * params->block_items;
    long long end = smaller(first + params->block_items, params->item_count * parts);
    state only; /* of an item with one state, which can stay in registers */
    if (ONE_STATE)
        workspace = &only;
    for (long long number = first; number < end; number++) {
        fold_item(params, number / parts, number % parts, workspace);
        if (SPLIT)
            __builtin_memcpy((state *)params->partials + number * params->item_states, workspace,
                             (ONE_STATE ? 1 : params->item_states) * sizeof(state));
        else
            finish_item(params, number, workspace);
    }
}

#if SPLIT
__attribute__((visibility("default"))) void merge_partials(const reduce_params *params,
                                                           unsigned item, unsigned worker) {
    (void)worker;
    state *states = (state *)params->partials + item * params->parts.value * params->item_states;
    for (long long i = 0; i < params->item_states; i++)
        merge_pairwise(states + i, params->parts.value, params->item_states);
    finish_item(params, item, states);
}
#endif
