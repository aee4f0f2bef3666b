/* Votes: ballot, elect, and all and any on each element. */
#ifndef WARP_VOTE_H
#define WARP_VOTE_H

/* The members whose predicate holds, each at its lane's bit of the whole warp. */
WARP_INTERNAL warp_mask warp_ballot_in(warp_group group, bool predicate) {
    return warp_vote(group.callers, predicate) & warp_members(group);
}

/* True in the lowest member alone. It takes no instruction, so if that lane had left, a GPU would
 * silently elect nobody. */
WARP_INTERNAL bool warp_elect_in(warp_group group) {
    WARP_EMULATOR_ONLY(warp_vote(group.callers, true));
    return warp_lane_index() == warp_lowest_lane(warp_members(group));
}

/* Each element becomes 1 or 0 of its own type. `all` holds if no member is false. */
WARP_INTERNAL void warp_vote_words(warp_u32 *words, warp_form form, warp_group group, bool all) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < form.elements; i++) {
        const bool truth = warp_element_is_true(form, warp_get_element(words, form, i));
        const bool found = warp_ballot_in(group, truth != all) != 0;
        warp_set_element(words, form, i, found != all ? warp_one_element(form) : 0);
    }
}

#define warp_all_in(group, value) WARP_ON_ELEMENTS(warp_vote_words, value, group, true)
#define warp_any_in(group, value) WARP_ON_ELEMENTS(warp_vote_words, value, group, false)

#define warp_ballot(predicate) warp_ballot_in(warp_whole(), predicate)
#define warp_elect() warp_elect_in(warp_whole())
#define warp_all(value) warp_all_in(warp_whole(), value)
#define warp_any(value) warp_any_in(warp_whole(), value)

#endif
