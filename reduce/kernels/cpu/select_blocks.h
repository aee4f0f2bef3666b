/* The entry points of the select walks, which define select_in_item(params, item, part). */

__attribute__((visibility("default"))) void fold(const reduce_params *shared, unsigned block,
                                                 unsigned worker) {
    (void)worker;
    const reduce_params own = *shared, *params = &own; /* which no store can change */
    const long long parts = SPLIT ? params->parts.value : 1;
    const long long first = block * params->block_items;
    const long long end = smaller(first + params->block_items, params->item_count * parts);
    for (long long number = first; number < end; number++)
        select_in_item(params, number / parts, number % parts);
}

#if SPLIT
/* A block for each row. Its parts lie in the order of their positions. */
__attribute__((visibility("default"))) void merge_partials(const reduce_params *params,
                                                           unsigned row, unsigned worker) {
    (void)worker;
    top_list *lists = partial_lists(params, row);
    for (const top_list *part = lists + 1; part < lists + params->parts.value; part++)
        for (int place = 0; place < K && part->ranks[place] > lists->ranks[K - 1]; place++)
            list_offer(lists, part->ranks[place], part->positions[place]);
    merge_pairwise(partial_states(params, row), params->parts.value, 1);
    store_row(params, row_of(params, row), lists, partial_states(params, row), 0);
}
#endif
