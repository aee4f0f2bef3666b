/* Reductions across lanes, with the result in every member.
 * Order: a balanced tree over lane numbers, neighbours first, from which absent lanes drop out. It
 * is the same on every backend. */
#ifndef WARP_REDUCE_H
#define WARP_REDUCE_H

/* Every caller fetches from its `source`; those for which `absorbs` holds combine what they get. */
WARP_INTERNAL void warp_absorb_from(warp_u32 *words, warp_form form, warp_op op, warp_mask callers,
                                    warp_u32 source, bool absorbs) {
    warp_u32 other[WARP_MAX_LINE_WORDS];
    warp_copy_words(other, words, form.words);
    warp_fetch_words(other, form.words, callers, source);
    if (absorbs)
        warp_combine_words(words, other, form, op);
}

/* `members` is any set of callers within this lane's part, on which they all agree. */
WARP_INTERNAL void warp_reduce_members(warp_u32 *words, warp_form form, warp_op op,
                                       warp_group group, warp_mask members) {
    const warp_u32 lane = warp_lane_index();
    WARP_UNROLL
    for (warp_u32 step = 1; step < WARP_LANES; step *= 2)
        if (step < group.width) {
            const warp_mask beside = members & warp_run_of(lane ^ step, step);
            warp_absorb_from(words, form, op, group.callers,
                             beside ? warp_highest_lane(beside) : lane, beside != 0);
        }
}

WARP_INTERNAL void warp_reduce_butterfly(warp_u32 *words, warp_form form, warp_op op,
                                         warp_u32 width) {
    WARP_UNROLL
    for (warp_u32 step = 1; step < WARP_LANES; step *= 2)
        if (step < width) {
            warp_u32 other[WARP_MAX_LINE_WORDS];
            warp_copy_words(other, words, form.words);
            warp_butterfly_words(other, form.words, step);
            warp_combine_words(words, other, form, op);
        }
}

/* One redux.sync for each integer of up to 32 bits. It pays only when the warp is not split. */
WARP_INTERNAL bool warp_try_redux(warp_u32 *words, warp_form form, warp_op op, warp_group group) {
#ifdef WARP_HAS_REDUX
    if (warp_is_float(form) || form.element_bytes > 4 || op == WARP_OP_PROD ||
        group.width != WARP_LANES)
        return false;
    if (form.number == WARP_NUMBER_BOOL && op == WARP_OP_SUM)
        op = WARP_OP_MAX;
    const warp_u32 bias = op == WARP_OP_SUM ? 0 : (warp_u32)warp_order_bias(form);
    WARP_UNROLL
    for (warp_u32 i = 0; i < form.elements; i++) {
        const warp_u32 word = (warp_u32)warp_get_element(words, form, i) ^ bias;
        warp_set_element(words, form, i, warp_ptx_redux(group.callers, op, word) ^ bias);
    }
    return true;
#else
    (void)words, (void)form, (void)op, (void)group;
    return false;
#endif
}

WARP_INTERNAL void warp_reduce_words(warp_u32 *words, warp_form form, warp_group group,
                                     warp_op op) {
    if (warp_try_redux(words, form, op, group))
        return;
    if (group.full)
        warp_reduce_butterfly(words, form, op, group.width);
    else
        warp_reduce_members(words, form, op, group, warp_members(group));
}

/* The extreme first, then the least index among the lanes that hold it. */
WARP_INTERNAL void warp_arg_reduce_words(warp_u32 *words, warp_form form, warp_group group,
                                         warp_op op, void *index, warp_form index_form) {
    const warp_u32 index_bytes = index_form.elements * index_form.element_bytes;
    const warp_u64 largest_index = warp_all_bits(index_form) ^ warp_order_bias(index_form);
    warp_u32 own[WARP_MAX_LINE_WORDS], indices[WARP_MAX_LINE_WORDS];
    indices[0] = 0;
    WARP_COPY(indices, index, index_bytes);
    warp_copy_words(own, words, form.words);
    warp_reduce_words(words, form, group, op);
    WARP_UNROLL
    for (warp_u32 i = 0; i < form.elements; i++)
        if (!warp_elements_tie(form, warp_get_element(own, form, i),
                               warp_get_element(words, form, i)))
            warp_set_element(indices, index_form, i, largest_index);
    warp_reduce_words(indices, index_form, group, WARP_OP_MIN);
    WARP_COPY(index, indices, index_bytes);
}

/* A segment runs from a head, or the first member, up to the next head. */
WARP_INTERNAL void warp_segmented_sum_words(warp_u32 *words, warp_form form, warp_group group,
                                            bool is_head) {
    const warp_mask heads = warp_ballot_in(group, is_head);
    const warp_mask up_to_here = warp_first_lanes(warp_lane_index() + 1);
    const warp_mask later_heads = heads & ~up_to_here;
    const warp_mask before_start = warp_first_lanes(warp_highest_lane((heads & up_to_here) | 1));
    const warp_mask before_end = (later_heads & -later_heads) - 1;
    warp_reduce_members(words, form, WARP_OP_SUM, group,
                        warp_members(group) & before_end & ~before_start);
}

/* Does not compile unless `index` points to integers, one for each element of `value`. */
#define WARP_INDEX_FORM(value, index)                                                          \
    ((void)sizeof(char[WARP_ELEMENTS_OF(value) == WARP_ELEMENTS_OF(*(index)) &&                \
                               WARP_NUMBER_OF(WARP_FIRST_ELEMENT(*(index))) < WARP_NUMBER_BOOL \
                           ? 1                                                                 \
                           : -1]),                                                             \
     WARP_FORM_OF(*(index)))
#define WARP_ARG_REDUCE(group, op, value, index) \
    WARP_ON_ELEMENTS(warp_arg_reduce_words, value, group, op, index, WARP_INDEX_FORM(value, index))

#define warp_sum_in(group, value) WARP_ON_ELEMENTS(warp_reduce_words, value, group, WARP_OP_SUM)
#define warp_prod_in(group, value) WARP_ON_ELEMENTS(warp_reduce_words, value, group, WARP_OP_PROD)
#define warp_min_in(group, value) WARP_ON_ELEMENTS(warp_reduce_words, value, group, WARP_OP_MIN)
#define warp_max_in(group, value) WARP_ON_ELEMENTS(warp_reduce_words, value, group, WARP_OP_MAX)
#define warp_argmin_in(group, value, index) WARP_ARG_REDUCE(group, WARP_OP_MIN, value, index)
#define warp_argmax_in(group, value, index) WARP_ARG_REDUCE(group, WARP_OP_MAX, value, index)
#define warp_segmented_sum_in(group, value, is_head) \
    WARP_ON_ELEMENTS(warp_segmented_sum_words, value, group, is_head)

#define warp_sum(value) warp_sum_in(warp_whole(), value)
#define warp_prod(value) warp_prod_in(warp_whole(), value)
#define warp_min(value) warp_min_in(warp_whole(), value)
#define warp_max(value) warp_max_in(warp_whole(), value)
#define warp_argmin(value, index) warp_argmin_in(warp_whole(), value, index)
#define warp_argmax(value, index) warp_argmax_in(warp_whole(), value, index)
#define warp_segmented_sum(value, is_head) warp_segmented_sum_in(warp_whole(), value, is_head)

#endif
