/* The entry points of the select walks over plain rows, which define select_in_item(params, item,
 * part). */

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
/* A block for each row. */
__attribute__((visibility("default"))) void merge_partials(const reduce_params *params,
                                                           unsigned row, unsigned worker) {
    (void)worker;
    store_parts(params, row_of(params, row), row * params->parts.value, params->parts.value);
}
#endif
