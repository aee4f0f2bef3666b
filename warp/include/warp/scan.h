/* Running sums and products over the members, in lane order.
 * Order: Sklansky's, in which the upper half of each run takes the lower half's total. */
#ifndef WARP_SCAN_H
#define WARP_SCAN_H

WARP_INTERNAL void warp_inclusive_words(warp_u32 *words, warp_form form, warp_group group,
                                        warp_op op) {
    const warp_u32 lane = warp_lane_index();
    WARP_UNROLL
    for (warp_u32 step = 1; step < WARP_LANES; step *= 2)
        if (step < group.width) {
            const warp_mask lower_half = group.callers & warp_run_of(lane ^ step, step);
            const bool absorbs = (lane & step) && (group.full || lower_half);
            const warp_u32 source = group.full ? (lane ^ step) | (step - 1)
                                    : absorbs  ? warp_highest_lane(lower_half)
                                               : lane;
            warp_absorb_from(words, form, op, group.callers, source, absorbs);
        }
}

WARP_INTERNAL void warp_exclusive_words(warp_u32 *words, warp_form form, warp_group group,
                                        warp_op op) {
    const warp_u32 lane = warp_lane_index();
    const warp_mask earlier = warp_members(group) & warp_first_lanes(lane);
    warp_inclusive_words(words, form, group, op);
    if (group.full)
        warp_shuffle_words(words, form.words, group, WARP_SHUFFLE_UP, 1);
    else
        warp_fetch_words(words, form.words, group.callers,
                         earlier ? warp_highest_lane(earlier) : lane);
    if (warp_elect_in(group))
        warp_fill_elements(words, form, op == WARP_OP_PROD ? warp_one_element(form) : 0);
}

#define warp_inclusive_sum_in(group, value) \
    WARP_ON_ELEMENTS(warp_inclusive_words, value, group, WARP_OP_SUM)
#define warp_inclusive_prod_in(group, value) \
    WARP_ON_ELEMENTS(warp_inclusive_words, value, group, WARP_OP_PROD)
#define warp_exclusive_sum_in(group, value) \
    WARP_ON_ELEMENTS(warp_exclusive_words, value, group, WARP_OP_SUM)
#define warp_exclusive_prod_in(group, value) \
    WARP_ON_ELEMENTS(warp_exclusive_words, value, group, WARP_OP_PROD)

#define warp_inclusive_sum(value) warp_inclusive_sum_in(warp_whole(), value)
#define warp_inclusive_prod(value) warp_inclusive_prod_in(warp_whole(), value)
#define warp_exclusive_sum(value) warp_exclusive_sum_in(warp_whole(), value)
#define warp_exclusive_prod(value) warp_exclusive_prod_in(warp_whole(), value)

#endif
