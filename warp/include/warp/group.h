/* Groups: which lanes make a call together, and which of them one lane's result comes from. */
#ifndef WARP_GROUP_H
#define WARP_GROUP_H

#define WARP_ALL_LANES (~(warp_mask)0 >> (64 - WARP_LANES))

typedef struct warp_group {
    warp_mask callers;
    warp_u32 width; /* of the aligned parts, each of which works on its own */
    bool full;      /* every lane calls: known when compiling, so the fast sequences need no test */
} warp_group;

#ifndef __CUDACC__
/* Lanes of a mask; the first two need one that is not empty. */
WARP_INTERNAL warp_u32 warp_lowest_lane(warp_mask mask) {
    return (warp_u32)__builtin_ctzll(mask);
}

WARP_INTERNAL warp_u32 warp_highest_lane(warp_mask mask) {
    return 63 - (warp_u32)__builtin_clzll(mask);
}

WARP_INTERNAL warp_u32 warp_count_lanes(warp_mask mask) {
    return (warp_u32)__builtin_popcountll(mask);
}
#endif

WARP_INLINE warp_u32 warp_lane_index(void) {
    return warp_thread_index() % WARP_LANES;
}

/* Lanes 0 to count - 1. */
WARP_INTERNAL warp_mask warp_first_lanes(warp_u32 count) {
    return count >= WARP_LANES ? WARP_ALL_LANES : ((warp_mask)1 << count) - 1;
}

/* The aligned run of `width` lanes, a power of two, that holds `lane`. */
WARP_INTERNAL warp_mask warp_run_of(warp_u32 lane, warp_u32 width) {
    return warp_first_lanes(width) << (lane & ~(width - 1) & (WARP_LANES - 1));
}

WARP_INLINE warp_group warp_whole(void) {
    const warp_group group = {WARP_ALL_LANES, WARP_LANES, true};
    return group;
}

/* The lanes of `mask`, each of which must make the call with the same mask. */
WARP_INTERNAL warp_group warp_masked(warp_mask mask) {
    const warp_group group = {mask & WARP_ALL_LANES, WARP_LANES, false};
    return group;
}

/* The lanes that were launched: fewer than all in a partial last warp. */
WARP_INTERNAL warp_group warp_present(void) {
    const warp_u32 first_thread = warp_thread_index() - warp_lane_index();
    return warp_masked(warp_first_lanes(warp_block_threads() - first_thread));
}

/* The same callers, working in parts of `width` lanes: a power of two, up to WARP_LANES. */
WARP_INTERNAL warp_group warp_split(warp_group group, warp_u32 width) {
    WARP_EMULATOR_ONLY(warp_emulated_check_width(width));
    group.width = width;
    return group;
}

WARP_INTERNAL warp_group warp_parts(warp_u32 width) {
    return warp_split(warp_whole(), width);
}

/* The callers in this lane's own part. */
WARP_INTERNAL warp_mask warp_members(warp_group group) {
    return group.callers & warp_run_of(warp_lane_index(), group.width);
}

/* The lane that a shuffle reads: this one, if the lane asked for is not a member. */
WARP_INTERNAL warp_u32 warp_source_lane(warp_group group, warp_shuffle_mode mode,
                                        warp_u32 operand) {
    const warp_u32 lane = warp_lane_index();
    const warp_u32 last = group.width - 1;
    const warp_u32 place = lane & last;
    warp_u32 source = lane;
    if (mode == WARP_SHUFFLE_INDEX)
        source = lane - place + (operand & last);
    else if (mode == WARP_SHUFFLE_XOR)
        source = lane ^ (operand & last);
    else if (mode == WARP_SHUFFLE_UP && operand <= place)
        source = lane - operand;
    else if (mode == WARP_SHUFFLE_DOWN && operand <= last - place)
        source = lane + operand;
    return group.full || (group.callers >> source & 1) ? source : lane;
}

/* Orders the callers' memory accesses, as warp_barrier does for a block. Shuffles do not. */
#define warp_sync_in(group) warp_sync_lanes((group).callers)
#define warp_sync() warp_sync_in(warp_whole())

#endif
