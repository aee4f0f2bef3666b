/* The entry points of every cpu kernel. Work comes in items of `item_states` states, which a walk
 * (rows, columns or gather) defines by two functions:
 *
 *   fold_item(params, item, part, states)  folds one part of the reduced elements; `states` has
 *                                          room for LEVELS times as many as it leaves
 *   finish_item(params, item, states)      turns the states of all parts, merged, into outputs
 *
 * The plan alone fixes the parts, so results never depend on which thread took which. */

__attribute__((visibility("default"))) void fold(const reduce_params *params, unsigned block,
                                                 unsigned worker) {
    const long long parts = SPLIT ? params->parts.value : 1;
    state *workspace = (state *)params->workspace + worker * params->workspace_pitch;
    long long first = block * params->block_items;
    long long end = smaller(first + params->block_items, params->item_count * parts);
    for (long long number = first; number < end; number++) {
        fold_item(params, number / parts, number % parts, workspace);
        if (SPLIT)
            __builtin_memcpy((state *)params->partials + number * params->item_states, workspace,
                             params->item_states * sizeof(state));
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
