/* Small broken kernels, each mended by MENDED. A comment marks the line that must be blamed. */
#include <warp.h>

#include "kernels/params.h"

#define MENDED (p.choice != 0)
#define KERNEL(name) WARP_KERNEL(name, 256, test_params, p)
#define THREAD warp_thread_index()
#define BLOCK warp_block_index()

typedef WARP_LINE(warp_u32, 4) quad;

/* ---- Lanes and barriers ---- */

KERNEL(shuffle_after_exit) {
    const warp_mask staying = warp_ballot(THREAD < 20);
    if (THREAD >= 20)
        WARP_TERMINATE();
    const warp_group group = MENDED ? warp_masked(staying) : warp_whole();
    p.data[THREAD] = warp_shuffle_xor_in(group, THREAD, 1); /* shuffle_after_exit */
}

KERNEL(vote_after_exit) {
    if (THREAD == 5 && !MENDED)
        WARP_TERMINATE();
    p.data[THREAD] = warp_any(THREAD == 3); /* vote_after_exit */
}

KERNEL(elect_after_exit) {
    const warp_mask staying = warp_ballot(THREAD > 0);
    if (THREAD == 0)
        WARP_TERMINATE();
    if (warp_elect_in(MENDED ? warp_masked(staying) : warp_whole())) /* elect_after_exit */
        p.data[0] = THREAD;
}

KERNEL(uneven_parts) {
    p.data[THREAD] = warp_sum_in(warp_parts(MENDED ? 4 : 3), THREAD); /* uneven_parts */
}

KERNEL(parts_too_wide) {
    const warp_group parts = warp_parts(WARP_LANES << !MENDED); /* parts_too_wide */
    p.data[THREAD] = warp_sum_in(parts, THREAD);
}

WARP_FUNCTION warp_f32 total_of(warp_f32 value) {
    return warp_sum(value); /* diverged_helper */
}

KERNEL(diverged_helper) {
    if (MENDED || THREAD % 2 == 0)
        p.data[THREAD] = (warp_u32)total_of(1);
    else
        p.flags[THREAD] = (warp_u32)total_of(2);
}

KERNEL(different_masks) {
    const warp_mask mask = MENDED || THREAD > 0 ? WARP_ALL_LANES : 3;
    p.data[THREAD] = warp_max_in(warp_masked(mask), THREAD); /* different_masks */
}

KERNEL(outside_own_mask) {
    if (THREAD < (MENDED ? 4 : 5))
        p.data[THREAD] = (warp_u32)warp_ballot_in(warp_masked(15), true); /* outside_own_mask */
}

KERNEL(partial_warp) {
    const warp_group group = MENDED ? warp_present() : warp_whole();
    p.data[THREAD] = warp_sum_in(group, THREAD); /* partial_warp */
}

KERNEL(barrier_after_exit) {
    if (THREAD == 70 && !MENDED)
        WARP_TERMINATE();
    warp_barrier(); /* barrier_after_exit */
}

KERNEL(two_barriers) {
    if (MENDED || THREAD < 64) {
        warp_barrier(); /* two_barriers */
        p.data[THREAD] = 1;
    } else {
        warp_barrier();
        p.data[THREAD] = 2;
    }
}

/* ---- Hangs ---- */

KERNEL(endless_loop) {
    const warp_u32 last = MENDED ? 101 : 100;
    for (volatile warp_u32 i = 1; i != last; i += 2) { /* endless_loop */
    }
}

KERNEL(endless_spin) {
    if (BLOCK == 1 && THREAD == 0 && MENDED)
        warp_store_release(p.flags, 1);
    if (THREAD == 0)
        while (!warp_load_acquire(p.flags)) { /* endless_spin */
        }
}

/* Right only if all blocks fit on the device at once, which shared memory prevents. */
KERNEL(crowded_grid_barrier) {
    const warp_u32 awaited = MENDED ? 1 : warp_grid_blocks();
    warp_atomic_arrive(p.flags);
    while (warp_load_acquire(p.flags) < awaited) { /* crowded_grid_barrier */
    }
}

static __attribute__((noinline)) warp_u32 fill_table(warp_u32 index) {
    volatile warp_u32 table[1 << 16];
    return table[index] = 1;
}

KERNEL(deep_stack) {
    p.data[THREAD] = MENDED ? 1 : fill_table(THREAD);
}

/* ---- Shared memory ---- */

KERNEL(read_after_write) {
    WARP_SHARED(warp_u32, tile, 128);
    warp_store_shared(&tile[THREAD], 0);
    warp_barrier();
    if (THREAD == 0)
        warp_store_shared(&tile[1], 7);
    if (MENDED)
        warp_barrier();
    if (THREAD == 1)
        p.data[0] = warp_load_shared(&tile[1]); /* read_after_write */
}

KERNEL(write_after_read) {
    WARP_SHARED(warp_u32, tile, 1);
    if (THREAD == 0)
        tile[0] = 1;
    warp_barrier();
    p.data[THREAD] = tile[0];
    if (MENDED)
        warp_barrier();
    if (THREAD == WARP_LANES - 1)
        tile[0] = 2; /* write_after_read */
}

KERNEL(write_after_write) {
    WARP_SHARED(warp_u32, tile, 1);
    warp_store_shared(tile, MENDED ? 1 : THREAD); /* write_after_write */
}

KERNEL(lockstep_assumed) {
    WARP_SHARED(warp_u8, tile, 64);
    tile[THREAD] = 0;
    warp_barrier();
    if (THREAD == 0)
        tile[0] = 1;
    if (MENDED)
        warp_sync();
    p.data[THREAD] = THREAD == 1 ? tile[0] : 0; /* lockstep_assumed */
}

KERNEL(unwritten_shared) {
    WARP_SHARED(warp_u32, tile, 64);
    if (THREAD < (MENDED ? 64 : 63))
        tile[THREAD] = THREAD;
    warp_barrier();
    p.data[THREAD] = tile[THREAD]; /* unwritten_shared */
}

/* The block before must leave nothing behind. */
KERNEL(unwritten_dynamic_shared) {
    warp_u32 *words = (warp_u32 *)warp_dynamic_shared();
    if (THREAD < (MENDED || BLOCK != 1 ? 4 : 3))
        warp_store_shared(words + THREAD, 0);
    warp_barrier();
    p.data[BLOCK * 64 + THREAD] =
        warp_load_shared((quad *)words).at[3]; /* unwritten_dynamic_shared */
}

/* ---- Between blocks ---- */

KERNEL(relaxed_counter) {
    warp_store(p.data + BLOCK, 1);
    const warp_u32 before = MENDED ? warp_atomic_arrive(p.flags) : warp_atomic_add(p.flags, 1);
    if (before == 1)
        p.flags[1] = warp_load(p.data + 1 - BLOCK); /* relaxed_counter */
}

/* A release covers another thread's store only after a barrier. */
KERNEL(release_too_early) {
    WARP_SHARED(warp_u32, before, 1);
    if (THREAD == 1)
        warp_store(p.data + BLOCK, 1);
    if (MENDED)
        warp_barrier();
    if (THREAD == 0)
        before[0] = warp_atomic_arrive(p.flags);
    warp_barrier();
    if (before[0] == 1)
        p.flags[1 + THREAD] = warp_load(p.data + 1 - BLOCK); /* release_too_early */
}

/* An acquire serves another thread only after a barrier, which a shuffle is not. */
KERNEL(acquire_not_shared) {
    if (THREAD == 0)
        warp_store(p.data + BLOCK, 1);
    const warp_u32 before = warp_broadcast(THREAD == 0 ? warp_atomic_arrive(p.flags) : 0, 0);
    if (MENDED)
        warp_barrier();
    if (before == 1 && THREAD == 1)
        p.flags[1] = warp_load(p.data + 1 - BLOCK); /* acquire_not_shared */
}

/* Whichever block runs first, the later access is blamed. */
KERNEL(unordered_blocks) {
    p.data[BLOCK] = p.data[MENDED ? BLOCK : 0] + 1; /* unordered_blocks */
}

KERNEL(readonly_but_written) {
    warp_store(p.data, 1);
    p.flags[0] = MENDED ? warp_load(p.data) : warp_load_readonly(p.data); /* readonly_but_written */
}

/* ---- Addresses ---- */

KERNEL(load_past_end) {
    p.flags[THREAD] = warp_load(p.data + DATA_WORDS - 63 - MENDED + THREAD); /* load_past_end */
}

KERNEL(store_before_start) {
    (p.data - 1 + MENDED)[THREAD] = 1; /* store_before_start */
}

KERNEL(wild_pointer) {
    p.flags[0] = *(MENDED ? p.data : (warp_u32 *)p.choice + 2); /* wild_pointer */
}

KERNEL(shared_past_end) {
    WARP_SHARED(warp_u32, tile, 64);
    tile[THREAD + !MENDED] = 1; /* shared_past_end */
}

KERNEL(misaligned_line) {
    p.flags[0] = warp_load((const quad *)(p.data + (MENDED ? 4 : 2))).at[0]; /* misaligned_line */
}

KERNEL(misaligned_pointer) {
    *(warp_u32 *)((char *)p.data + (MENDED ? 4 : 2)) = 1; /* misaligned_pointer */
}

KERNEL(misaligned_cast) {
    p.flags[0] = ((const quad *)(p.data + (MENDED ? 4 : 2)))->at[0]; /* misaligned_cast */
}

KERNEL(wrong_space) {
    WARP_SHARED(warp_u32, tile, 1);
    warp_store(MENDED ? p.data : tile, 1); /* wrong_space */
}

KERNEL(too_much_shared) {
    if (!MENDED) {
        WARP_SHARED(warp_u8, huge, 66 << 10); /* too_much_shared */
        huge[0] = 1;
    }
}

#ifdef WARP_HAS_CLUSTERS
#define CLUSTER_KERNEL(name) WARP_CLUSTER_KERNEL(name, 64, 2, test_params, p)

CLUSTER_KERNEL(cluster_race) {
    WARP_SHARED(warp_u32, tile, 2);
    tile[0] = 0;
    warp_cluster_barrier();
    tile[MENDED] = warp_load_cluster(tile, 1 - warp_cluster_rank()); /* cluster_race */
    warp_cluster_barrier();
}

CLUSTER_KERNEL(cluster_early_exit) {
    WARP_SHARED(warp_u32, tile, 1);
    tile[0] = 1;
    warp_cluster_barrier();
    p.data[BLOCK] = warp_load_cluster(tile, 0); /* cluster_early_exit */
    if (MENDED)
        warp_cluster_barrier();
}

CLUSTER_KERNEL(cluster_barrier_missed) {
    if (MENDED || warp_cluster_rank() == 0)
        warp_cluster_barrier(); /* cluster_barrier_missed */
}
#else
KERNEL(divergent_broadcast) {
    p.data[THREAD] = warp_broadcast(THREAD, MENDED ? 1 : THREAD % 2); /* divergent_broadcast */
}
#endif
