/* Moving words between lanes on AMD; nvidia.h gives the contracts. ds_bpermute reaches any lane but
 * goes through the shared-memory unit, which DPP and readlane avoid. */
#ifndef WARP_AMD_H
#define WARP_AMD_H

WARP_INTERNAL void warp_fetch_words(warp_u32 *words, warp_u32 count, warp_mask callers,
                                    warp_u32 source) {
    warp_gcn_bpermute(words, count, callers, source * 4);
}

WARP_INTERNAL void warp_shuffle_words(warp_u32 *words, warp_u32 count, warp_group group,
                                      warp_shuffle_mode mode, warp_u32 operand) {
    warp_fetch_words(words, count, group.callers, warp_source_lane(group, mode, operand));
}

WARP_INTERNAL void warp_broadcast_words(warp_u32 *words, warp_u32 count, warp_group group,
                                        warp_u32 lane) {
    if (group.full && group.width == WARP_LANES)
        warp_gcn_readlane(words, count, WARP_ALL_LANES, lane % WARP_LANES);
    else
        warp_shuffle_words(words, count, group, WARP_SHUFFLE_INDEX, lane);
}

/* Any lane of the other run will do, so mirrors stand in for xor 4 and xor 8. */
WARP_INTERNAL void warp_butterfly_words(warp_u32 *words, warp_u32 count, warp_u32 step) {
    if (step == 1)
        warp_gcn_dpp(words, count, WARP_ALL_LANES, WARP_DPP_SWAP_NEIGHBOURS);
    else if (step == 2)
        warp_gcn_dpp(words, count, WARP_ALL_LANES, WARP_DPP_SWAP_PAIRS);
    else if (step == 4)
        warp_gcn_dpp(words, count, WARP_ALL_LANES, WARP_DPP_ROW_HALF_MIRROR);
    else if (step == 8)
        warp_gcn_dpp(words, count, WARP_ALL_LANES, WARP_DPP_ROW_MIRROR);
    else
        warp_fetch_words(words, count, WARP_ALL_LANES, warp_lane_index() ^ step);
}

#endif
