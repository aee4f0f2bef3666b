/* Right kernels, which must not be flagged, and kernels whose traffic is known. */
#include <warp.h>

#include "kernels/params.h"

#define KERNEL(name) WARP_KERNEL(name, 256, test_params, p)
#define THREAD warp_thread_index()
#define BLOCK warp_block_index()

typedef WARP_LINE(warp_u32, 4) quad;

/* Each block waits for the one before it, whichever order they start in. */
KERNEL(chained_blocks) {
    if (THREAD == 0)
        while (BLOCK > 0 && !warp_load_acquire(p.flags + BLOCK - 1)) {
        }
    warp_barrier();
    if (THREAD == 1)
        p.data[BLOCK] = BLOCK > 0 ? p.data[BLOCK - 1] + p.data[0] : 1;
    warp_sync();
    if (THREAD == 0)
        warp_store_release(p.flags + BLOCK, 1);
}

/* The last of each four blocks arrives again, and the very last reads what all 16 wrote. */
KERNEL(two_level_arrival) {
    p.data[1 + BLOCK] = 1;
    if (warp_atomic_arrive(p.flags + 1 + BLOCK / 4) == 3 && warp_atomic_arrive(p.flags) == 3)
        for (warp_u32 block = 0; block < 16; block++)
            p.data[0] += p.data[1 + block];
}

KERNEL(atomic_total) {
    WARP_SHARED(warp_u32, before, 1);
    warp_atomic_add(p.flags + 1, 1);
    warp_barrier();
    if (THREAD == 0)
        before[0] = warp_atomic_arrive(p.flags);
    warp_barrier();
    if (before[0] == warp_grid_blocks() - 1 && THREAD == 7) {
        p.data[0] = warp_load(p.flags + 1);
        warp_store(p.flags, 0);
        warp_store(p.flags + 1, 0);
    }
}

/* One warp spins on another of the same block. */
KERNEL(warps_hand_over) {
    if (THREAD == 0)
        while (warp_atomic_add(p.flags, 0) == 0) {
        }
    if (THREAD == 127)
        p.data[0] = warp_atomic_add(p.flags, 1) + 1;
}

typedef struct padded {
    warp_u8 tag;
    warp_u64 a, b;
} padded;

static __attribute__((noinline)) padded make_padded(warp_u32 number) {
    const padded made = {1, number, number};
    return made;
}

KERNEL(structs_in_shared) {
    WARP_SHARED(padded, table, 2);
    if (THREAD == 0)
        table[0] = make_padded(5);
    if (THREAD == 1) {
        table[1].tag = 1;
        table[1].a = table[1].b = 6;
    }
    warp_barrier();
    const padded copy = table[THREAD % 2];
    const warp_u32 total = warp_sum_in(warp_parts(2), (warp_u32)copy.a);
    if (THREAD == 0)
        p.data[0] = total;
}

/* A branch on either side of a shuffle tempts a compiler to copy it into both paths. */
KERNEL(rejoining_branches) {
    const bool odd = THREAD % 2;
    warp_u32 value = 0;
    if (odd)
        value = warp_load(p.flags) + 1;
    value = warp_shuffle_xor(value, 1);
    if (odd)
        value += warp_load(p.flags + 1);
    if (THREAD == 0)
        p.data[0] = value;
}

KERNEL(halves_apart) {
    const warp_mask low = warp_ballot(warp_lane_index() < 16);
    if (warp_lane_index() < 16)
        p.data[THREAD] = warp_sum_in(warp_masked(low), 1U);
    else
        p.data[THREAD] = warp_max_in(warp_masked(~low), THREAD);
}

KERNEL(long_walk) {
    warp_u32 total = 1;
    for (warp_u32 i = 1; i < DATA_WORDS; i++)
        total += warp_load_readonly(p.data + i) + 1;
    p.data[0] = total;
}

KERNEL(record_order) {
    if (warp_lane_index() == 0)
        p.data[warp_atomic_add(p.flags, 1)] = BLOCK * 256 + THREAD;
}

KERNEL(mark_far_apart) {
    warp_store(p.data + BLOCK * p.choice, BLOCK + 1);
}

KERNEL(strided_loads) {
    for (warp_u32 i = 0; i < 100; i++)
        (void)warp_load_readonly(p.data + THREAD * p.choice);
}

KERNEL(copy_lines) {
    warp_store((quad *)p.flags + THREAD, warp_load((const quad *)p.data + THREAD));
}

KERNEL(strided_banks) {
    WARP_SHARED(warp_u32, tile, 64 * 33);
    warp_store_shared(tile + THREAD * p.choice, 1);
}

KERNEL(strided_line_banks) {
    WARP_SHARED(quad, tile, 64 * 2);
    const quad zero = {{0}};
    warp_store_shared(tile + THREAD * p.choice, zero);
}

KERNEL(packed_shuffles) {
    WARP_LINE(warp_f16, 4) halves = {{{0}}};
    WARP_LINE(warp_i8, 4) bytes = {{0}};
    if (p.choice == 0)
        (void)warp_shuffle_xor(halves, 1);
    else if (p.choice == 1)
        (void)warp_shuffle_down(bytes, 1);
    else
        (void)warp_sum(THREAD);
    warp_barrier();
}

KERNEL(rounded_sum) {
    p.data[0] = (warp_u32)(0x1p24f + (warp_f32)p.choice);
}
