/* Reductions over a block of any size. Every thread must call; each call holds two barriers, and
 * brings its own shared memory, so calls may follow one another freely.
 * Order: the tree of reduce.h, carried on over thread numbers, so the same at 32 and 64 lanes. */
#ifndef WARP_BLOCK_H
#define WARP_BLOCK_H

/* A slot for each warp's partial, and one for the result. */
enum { WARP_RESULT_SLOT = WARP_MAX_BLOCK_THREADS / WARP_LANES, WARP_BLOCK_SLOTS };

/* Slots are interleaved word by word, so that lanes reading theirs use different banks. */
WARP_INTERNAL void warp_write_slot(warp_u32 *slots, warp_u32 slot, const warp_u32 *words,
                                   warp_u32 count) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < count; i++)
        warp_store_shared(&slots[i * WARP_BLOCK_SLOTS + slot], words[i]);
}

WARP_INTERNAL void warp_read_slot(const warp_u32 *slots, warp_u32 slot, warp_u32 *words,
                                  warp_u32 count) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < count; i++)
        words[i] = warp_load_shared(&slots[i * WARP_BLOCK_SLOTS + slot]);
}

WARP_INTERNAL void warp_block_reduce_words(warp_u32 *words, warp_form form, warp_op op,
                                           warp_u32 *slots, bool to_all) {
    const warp_u32 thread = warp_thread_index();
    const warp_u32 warps = (warp_block_threads() + WARP_LANES - 1) / WARP_LANES;
    if (thread / WARP_LANES < warp_block_threads() / WARP_LANES)
        warp_reduce_words(words, form, warp_whole(), op);
    else
        warp_reduce_words(words, form, warp_present(), op);
    if (warp_lane_index() == 0)
        warp_write_slot(slots, thread / WARP_LANES, words, form.words);
    warp_barrier();
    if (thread < warps) {
        warp_read_slot(slots, thread, words, form.words);
        warp_reduce_words(words, form,
                          warp_split(warp_masked(warp_first_lanes(warps)), WARP_RESULT_SLOT), op);
        if (to_all && thread == 0)
            warp_write_slot(slots, WARP_RESULT_SLOT, words, form.words);
    }
    warp_barrier();
    if (to_all)
        warp_read_slot(slots, WARP_RESULT_SLOT, words, form.words);
}

#define WARP_BLOCK_REDUCE(op, value, to_all)             \
    WARP_ON_ELEMENTS(warp_block_reduce_words, value, op, \
                     WARP_SHARED_WORDS(WARP_WORDS_OF(value) * WARP_BLOCK_SLOTS), to_all)

/* The result is in thread 0; what the others get is unspecified. */
#define warp_block_sum(value) WARP_BLOCK_REDUCE(WARP_OP_SUM, value, false)
#define warp_block_prod(value) WARP_BLOCK_REDUCE(WARP_OP_PROD, value, false)
#define warp_block_min(value) WARP_BLOCK_REDUCE(WARP_OP_MIN, value, false)
#define warp_block_max(value) WARP_BLOCK_REDUCE(WARP_OP_MAX, value, false)

#define warp_block_sum_all(value) WARP_BLOCK_REDUCE(WARP_OP_SUM, value, true)
#define warp_block_prod_all(value) WARP_BLOCK_REDUCE(WARP_OP_PROD, value, true)
#define warp_block_min_all(value) WARP_BLOCK_REDUCE(WARP_OP_MIN, value, true)
#define warp_block_max_all(value) WARP_BLOCK_REDUCE(WARP_OP_MAX, value, true)

#endif
