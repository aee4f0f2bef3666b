/* Moving words between lanes on NVIDIA, with shfl.sync. amd.h has the same four functions. */
#ifndef WARP_NVIDIA_H
#define WARP_NVIDIA_H

/* Takes the words of lane `source`, which must be among the callers. */
WARP_INTERNAL void warp_fetch_words(warp_u32 *words, warp_u32 count, warp_mask callers,
                                    warp_u32 source) {
    warp_ptx_shfl(words, count, callers, WARP_SHUFFLE_INDEX, source, WARP_LANES);
}

WARP_INLINE void warp_shuffle_words(warp_u32 *words, warp_u32 count, warp_group group,
                                    warp_shuffle_mode mode, warp_u32 operand) {
    if (!group.full) {
        warp_fetch_words(words, count, group.callers, warp_source_lane(group, mode, operand));
        return;
    }
    /* shfl reads five bits of a distance, and lets xor reach into earlier parts. */
    if (mode == WARP_SHUFFLE_XOR)
        operand &= group.width - 1;
    else if (mode != WARP_SHUFFLE_INDEX && operand >= group.width)
        operand = 0;
    warp_ptx_shfl(words, count, WARP_ALL_LANES, mode, operand, group.width);
}

/* `lane` is the same in all callers. */
WARP_INTERNAL void warp_broadcast_words(warp_u32 *words, warp_u32 count, warp_group group,
                                        warp_u32 lane) {
    warp_shuffle_words(words, count, group, WARP_SHUFFLE_INDEX, lane);
}

/* One step of a butterfly over a full warp. Each aligned run of `step` lanes holds one value, and
 * takes that of the run beside it. */
WARP_INTERNAL void warp_butterfly_words(warp_u32 *words, warp_u32 count, warp_u32 step) {
    warp_ptx_shfl(words, count, WARP_ALL_LANES, WARP_SHUFFLE_XOR, step, WARP_LANES);
}

#endif
