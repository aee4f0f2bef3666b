/* The best elements so far, sorted, in the registers of a group of GROUP lanes: place p is in slot
 * p / GROUP of lane p % GROUP. Elements that beat the k-th wait in a queue in shared memory, and
 * join the list GROUP at a time through a bitonic network. The whole warp makes every call.
 *
 * Elements of the lowest value never join: they are all that is left if a list ends short, so their
 * positions follow from those of the others. That frees their key to mean "nothing". */
#include "gpu/block.h"
#include "values/extremum.h"

#if ELEMENT_BYTES == 8 || INDEX_BYTES == 8
typedef unsigned long long list_word;
#else
typedef unsigned list_word;
#endif

typedef struct __attribute__((aligned(2 * sizeof(list_word)))) candidate {
    list_word key, position;
} candidate;

typedef struct top_list {
    candidate slots[SLOTS];
    candidate kth; /* in every lane */
    unsigned queued;
    unsigned k;
} top_list;

/* Keys count up from 0 for the lowest value. The zeros share one, and all NaNs the highest. */
#if ELEMENT_KIND == KIND_FLOAT
#define ZERO_KEY ((list_word)INFINITY_BITS(ELEMENT))

FUNCTION list_word key_of(element_bits element) {
    list_word magnitude = element & (SIGN_BIT(ELEMENT) - 1);
    return magnitude > ZERO_KEY   ? 2 * ZERO_KEY + 1
           : magnitude == element ? ZERO_KEY + magnitude
                                  : ZERO_KEY - magnitude;
}

FUNCTION element_bits element_of_key(list_word key) {
    return (element_bits)(key >= ZERO_KEY ? key - ZERO_KEY : (ZERO_KEY - key) | SIGN_BIT(ELEMENT));
}
#else
#define ZERO_KEY ((list_word)(ELEMENT_KIND == KIND_SIGNED ? SIGN_BIT(ELEMENT) : 0))

FUNCTION list_word key_of(element_bits element) {
    return (element_bits)OF(ELEMENT, decode)(element) ^ ZERO_KEY;
}

FUNCTION element_bits element_of_key(list_word key) {
    return (element_bits)(key ^ ZERO_KEY);
}
#endif

FUNCTION candidate no_candidate(void) {
    candidate none = {0, 0};
    return none;
}

/* Larger first, and equals by position. */
FUNCTION bool is_ahead(candidate a, candidate b) {
    if (sizeof(list_word) == 8)
        return (a.key > b.key) | ((a.key == b.key) & (a.position < b.position));
    return ((unsigned long long)a.key << 32 | b.position) >
           ((unsigned long long)b.key << 32 | a.position);
}

/* Field by field, or a compiler may choose between addresses, and so keep both in memory. */
FUNCTION candidate either(bool takes_a, candidate a, candidate b) {
    candidate taken = {takes_a ? a.key : b.key, takes_a ? a.position : b.position};
    return taken;
}

FUNCTION bool in_any_lane(bool holds) {
    return warp_ballot(holds) != 0;
}

FUNCTION unsigned group_member(void) {
    return warp_thread_index() % GROUP;
}

/* A ballot's bits for this lane's group, from its first member up. */
FUNCTION warp_mask group_share(warp_mask ballot) {
    unsigned first_lane = warp_thread_index() % WARP_LANES - group_member();
    return ballot >> first_lane & ~(warp_mask)0 >> (64 - GROUP);
}

FUNCTION top_list empty_list(unsigned k) {
    top_list list;
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        list.slots[slot] = no_candidate();
    list.kth = no_candidate();
    list.queued = 0;
    list.k = k;
    return list;
}

/* Sorts each aligned `lanes` lanes, which hold a bitonic sequence. */
FUNCTION candidate sort_bitonic(candidate own, int lanes, bool best_first) {
    UNROLLED
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        candidate other = warp_shuffle_xor(own, distance);
        bool keeps_better = ((group_member() & distance) == 0) == best_first;
        own = either(is_ahead(other, own) == keeps_better, other, own);
    }
    return own;
}

/* `run` is sorted across the group, best last. What each slot turns away goes on to the next. */
FUNCTION void list_merge_run(top_list *list, candidate run) {
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++) {
        candidate held = list->slots[slot];
        bool displaces = is_ahead(run, held);
        list->slots[slot] = sort_bitonic(either(displaces, run, held), GROUP, true);
        if (slot + 1 < SLOTS)
            run = sort_bitonic(either(displaces, held, run), GROUP, false);
    }
    list->kth = list->slots[SLOTS - 1];
    if (GROUP > 1)
        list->kth = warp_shuffle_in(warp_parts(GROUP), list->kth, list->k - 1);
}

FUNCTION candidate *group_queue(void) {
    WARP_SHARED(candidate, queues, BLOCK);
    return queues + (warp_thread_index() - group_member());
}

FUNCTION void list_take_queue(top_list *list) {
    candidate run = no_candidate();
    warp_sync();
    if (group_member() < list->queued)
        run = warp_load_shared(group_queue() + group_member());
    warp_sync();
    UNROLLED
    for (int lanes = 2; lanes <= GROUP; lanes *= 2)
        run = sort_bitonic(run, lanes, (group_member() & lanes) != 0);
    list_merge_run(list, run);
    list->queued = 0;
}

/* Call after the last offer. */
FUNCTION void list_settle(top_list *list) {
    if (GROUP > 1 && in_any_lane(list->queued > 0))
        list_take_queue(list);
}

/* Each lane offers one candidate. False if none in the warp beat its list's k-th. */
FUNCTION bool list_offer(top_list *list, candidate offered) {
    for (;;) {
        bool joins = is_ahead(offered, list->kth);
        warp_mask joiners = warp_ballot(joins);
        if (!joiners)
            return false;
        if (GROUP == 1) {
            list_merge_run(list, offered);
            return true;
        }
        joiners = group_share(joiners);
        unsigned queued = list->queued + warp_count_lanes(joiners);
        if (!in_any_lane(queued > GROUP)) {
            unsigned before = warp_count_lanes(joiners & (((warp_mask)1 << group_member()) - 1));
            if (joins)
                warp_store_shared(group_queue() + list->queued + before, offered);
            list->queued = queued;
            return true;
        }
        list_take_queue(list);
    }
}
