/* The numbers behind the cpu planner's rules, chosen on an AVX2 core (Zen 3). */
#ifndef REDUCE_CPU_TUNING_H
#define REDUCE_CPU_TUNING_H

enum {
    DEFAULT_UNROLL = 8,
    LONG_UNROLL = 16, /* where each tile has a cost of its own */

    THREAD_BYTES = 256 * 1024, /* the least input that is worth waking a thread for */
    PART_BYTES = 16 * 1024,
    BLOCK_BYTES = 4 << 20,
    LEAST_BLOCKS_FOR_EACH_THREAD = 8, /* so that a delayed thread holds up little */
    MOST_BLOCKS_FOR_EACH_THREAD = 32,
    CACHE_LINE_BYTES = 64,
    FALSE_SHARING_BYTES = 128,

    SHORT_ROW_VECTORS = 3, /* below this, transposing rows costs less than merging their lanes */
    HEAVY_SHORT_ROW_VECTORS = 24,
    SQUARE_BYTES = 16, /* the side of a transposed square */
    SHORT_COLUMN_MAX_LENGTH = 12,
    TILE_STATE_BYTES = 16 * 1024, /* half of an L1 cache */
    FOLDED_ROWS_THAT_PAY = 16,
    FOLDED_MAX_VECTORS_UNFOLDED = 2, /* wider rows waste few lanes as they are */

    CACHED_BYTES = 1024 * 1024, /* an input up to this is not worth prefetching */
    PREFETCH_BYTES = 4096,
    PREFETCH_WIDE_ROWS = 2, /* in PREFETCH_BYTES: from here on, a row of columns is a stream */
    GATHER_ROWS_AHEAD = 24,
    STREAMS = 4,
    STREAM_BYTES = 3072, /* the shortest that pays, for a light state that reads from memory */
    LONG_STREAM_BYTES = 32 * 1024 /* the same for any other */
};

#endif
