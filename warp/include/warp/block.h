/* Reductions over a block of any size, which every thread must call. They bring their own shared
 * memory and may follow one another freely, but are not barriers for the caller's.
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

/* For the whole first warp. Lanes past the last partial hold what changes no result: -0 for a sum,
 * 1 for a product, and the first partial again for an extreme. */
WARP_INTERNAL void warp_reduce_slots(warp_u32 *words, warp_form form, warp_op op,
                                     const warp_u32 *slots, warp_u32 count) {
    const warp_u32 lane = warp_lane_index();
    const warp_u64 zero = warp_is_float(form) ? warp_top_bit(form) : 0;
    warp_read_slot(slots, lane < count ? lane : 0, words, form.words);
    if (lane >= count && (op == WARP_OP_SUM || op == WARP_OP_PROD))
        warp_fill_elements(words, form, op == WARP_OP_SUM ? zero : warp_one_element(form));
    warp_reduce_words(words, form, warp_parts(WARP_RESULT_SLOT), op);
}

WARP_INTERNAL void warp_block_reduce_words(warp_u32 *words, warp_form form, warp_op op,
                                           warp_u32 *slots, bool to_all) {
    const warp_u32 warp = warp_thread_index() / WARP_LANES;
    const warp_u32 warps = (warp_block_threads() + WARP_LANES - 1) / WARP_LANES;
    if (warp < warp_block_threads() / WARP_LANES)
        warp_reduce_words(words, form, warp_whole(), op);
    else
        warp_reduce_words(words, form, warp_present(), op);
    if (warps == 1)
        return;
    if (warp_lane_index() == 0)
        warp_write_slot(slots, warp, words, form.words);
    warp_barrier();
    if (warp == 0) {
        warp_reduce_slots(words, form, op, slots, warps);
        if (to_all && warp_lane_index() == 0)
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
