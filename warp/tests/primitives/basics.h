/* Kernels for what lies under the lane primitives: memory, atomics, arithmetic and clusters. */
#include <warp.h>

typedef struct buffers {
    const void *in;
    void *out;
} buffers;

#define KERNEL(name) WARP_KERNEL(name, 256, buffers, p)
#define GLOBAL_THREAD (warp_block_index() * warp_block_threads() + warp_thread_index())

KERNEL(widen_halves) {
    const warp_f16 half = {(warp_u16)GLOBAL_THREAD};
    const warp_bf16 brain = {(warp_u16)GLOBAL_THREAD};
    warp_store((warp_f32 *)p.out + 2 * GLOBAL_THREAD, warp_f16_to_f32(half));
    warp_store((warp_f32 *)p.out + 2 * GLOBAL_THREAD + 1, warp_bf16_to_f32(brain));
}

KERNEL(narrow_to_f16) {
    const warp_f32 value = warp_load_readonly((const warp_f32 *)p.in + GLOBAL_THREAD);
    warp_store((warp_f16 *)p.out + GLOBAL_THREAD, warp_f32_to_f16(value));
}

KERNEL(narrow_to_bf16) {
    const warp_f32 value = warp_load_readonly((const warp_f32 *)p.in + GLOBAL_THREAD);
    warp_store((warp_bf16 *)p.out + GLOBAL_THREAD, warp_f32_to_bf16(value));
}

KERNEL(arithmetic) {
    const warp_f64 *in = (const warp_f64 *)p.in + 2 * GLOBAL_THREAD;
    const warp_f32 a = (warp_f32)in[0], b = (warp_f32)in[1];
    warp_f64 *out = (warp_f64 *)p.out + 7 * GLOBAL_THREAD;
    out[0] = warp_maximum_f32(a, b);
    out[1] = warp_minimum_f32(a, b);
    out[2] = warp_sqrt_f32(a);
    out[3] = warp_sqrt_f64(in[0]);
    out[4] = warp_fma_f32(a, b, -1);
    out[5] = warp_fma_f64(in[0], in[1], -1);
    out[6] = warp_exp2_f32(a);
}

/* Eight-byte slots, each with its own type of total. */
KERNEL(add_atomically) {
    warp_u64 *slots = (warp_u64 *)p.out;
    warp_atomic_add((warp_u32 *)(slots + 0), 3);
    warp_atomic_add((warp_i32 *)(slots + 1), -1);
    warp_atomic_add(slots + 2, 1ULL << 32);
    warp_atomic_add((warp_i64 *)(slots + 3), -1);
    warp_atomic_add((warp_f32 *)(slots + 4), 0.5F);
    warp_atomic_add((warp_f32 *)(slots + 5), warp_f32_from_bits(1));
    warp_atomic_add((warp_f64 *)(slots + 6), warp_f64_from_bits(1));
    warp_atomic_add(slots + 8, warp_atomic_add(slots + 7, 1));
}

typedef struct three_bytes {
    warp_u8 bytes[3];
} three_bytes;
typedef struct mixed {
    warp_f64 real;
    warp_u16 halves[8];
} mixed;
typedef WARP_LINE(warp_u16, 1) short_line;
typedef WARP_LINE(warp_u64, 16) long_line;

/* Through a shuffle and shared memory: each thread ends with the value of thread ^ 33. */
#define SWAP_KERNEL(type)                                                               \
    KERNEL(swap_##type) {                                                               \
        WARP_SHARED(type, staged, 64);                                                  \
        const warp_u32 thread = warp_thread_index();                                    \
        warp_store_shared(staged + thread,                                              \
                          warp_shuffle_xor(warp_load((const type *)p.in + thread), 1)); \
        warp_barrier();                                                                 \
        warp_store((type *)p.out + thread, warp_load_shared(staged + (thread ^ 32)));   \
    }
SWAP_KERNEL(three_bytes)
SWAP_KERNEL(mixed)
SWAP_KERNEL(short_line)
SWAP_KERNEL(long_line)

/* Signed 64-bit indices, beside a line of one. */
KERNEL(wide_index) {
    const short_line value = {{(warp_u16)(warp_lane_index() % 4)}};
    warp_i64 index = -((warp_i64)(warp_lane_index() % 32) << 33);
    const short_line largest = warp_argmax(value, &index);
    if (warp_elect() && warp_thread_index() == 0)
        *(warp_i64 *)p.out = index + largest.at[0];
}

/* out: a counter, the total, then a partial for each block. It leaves the counter ready for reuse.
 */
KERNEL(last_block_sums) {
    WARP_SHARED(warp_bool, is_last, 1);
    warp_u32 *counter = (warp_u32 *)p.out, *partials = counter + 2;
    warp_u32 *staged = (warp_u32 *)warp_dynamic_shared();
    const warp_u32 thread = warp_thread_index();
    warp_store_shared(staged + thread, GLOBAL_THREAD);
    warp_sync();
    const warp_u32 partial = warp_block_sum_all(warp_load_shared(staged + (thread ^ 1)));
    if (thread == warp_block_threads() - 1)
        warp_store(partials + warp_block_index(), partial);
    warp_barrier();
    if (thread == 0)
        warp_store_shared(is_last, warp_atomic_arrive(counter) == warp_grid_blocks() - 1);
    warp_barrier();
    if (!warp_load_shared(is_last))
        WARP_TERMINATE();
    const warp_u32 total =
        warp_block_sum(thread < warp_grid_blocks() ? warp_load(partials + thread) : 0);
    if (thread == 0) {
        warp_store(counter + 1, total);
        warp_store(counter, 0);
    }
}

/* out: a flag, a message, the copy that block 1 makes of it, and whether the clock ran. */
KERNEL(pass_message) {
    warp_u32 *words = (warp_u32 *)p.out;
    if (warp_block_index() == 0) {
        warp_store(words + 1, 42);
        warp_store_release(words, 1);
        WARP_TERMINATE();
    }
    const warp_u64 start = warp_clock_cycles();
    while (!warp_load_acquire(words)) {
    }
    warp_store(words + 2, warp_load(words + 1));
    warp_store(words + 3, warp_clock_cycles() > start);
}

#ifdef WARP_HAS_CLUSTERS
WARP_CLUSTER_KERNEL(rotate_in_cluster, 64, 4, buffers, p) {
    WARP_SHARED(warp_u64, own, 64);
    warp_store_shared(own + warp_thread_index(), GLOBAL_THREAD);
    warp_cluster_barrier();
    warp_store((warp_u64 *)p.out + GLOBAL_THREAD,
               warp_load_cluster(own + warp_thread_index(), (warp_cluster_rank() + 1) % 4));
    warp_cluster_barrier();
}
#endif
