/* The numbers behind the GPU planner's rules. They follow from published figures for Hopper, and
 * have not been tuned on a card. */
#ifndef REDUCE_GPU_TUNING_H
#define REDUCE_GPU_TUNING_H

enum {
    DEFAULT_BLOCK = 256,
    LINE_BYTES = 16,
    SECTOR_BYTES = 32,
    BANK_BYTES = 4,
    SECTOR_ALIGNED_SPAN_BYTES = 4096,
    /* With half the threads resident, this keeps twice the 32 KiB in flight that an SM needs. */
    THREAD_BYTES_IN_FLIGHT = 64,
    MAX_THREAD_BYTES_IN_FLIGHT = 256, /* more would spill */
    MAX_DEFAULT_UNROLL = 8,
    SEGMENT_BYTES = 128, /* the least that neighbouring threads should read together */
    STATIC_SHARED_BYTES = 48 * 1024,

    ONE_BLOCK_BYTES = 64 * 1024,    /* up to here, joining blocks costs more than it gains */
    ONE_CLUSTER_BYTES = 512 * 1024, /* the same for a cluster against the whole device */
    MAX_CLUSTER = 8,                /* the portable limit */
    BALANCING_WAVES = 8,            /* waves of blocks that hide an uneven last one */
    BALANCING_PART_BYTES = 128 * 1024,
    PARTIALS_FOR_EACH_THREAD = 4,
    MAX_PARTIALS_FOR_EACH_THREAD = 8, /* keeps the last chain of additions short */
    MAX_PARTIALS = 1 << 22,

    SHORT_ROW_MAX_LENGTH = 128,
    SHORT_ROW_MAX_BYTES = 256,
    SHORT_ROW_TILE_BYTES = 16 * 1024,

    FEW_ROWS = 8, /* of columns: so many are a constant, and are all loaded at once */
    FOLDED_ROWS_THAT_PAY = 16,
    WIDE_FOLDED_ROWS_THAT_PAY = 2048, /* where each folded column leaves partials */
    NARROW_FOLDED_LINES = 64,
    NARROW_ROW_BYTES = 64,
    SLAB_ROUNDS = 4,
    LEAST_SLAB_BYTES = 512,
    COLUMN_TABLE_BYTES = 24 * 1024, /* leaves room for several blocks in 64 KiB */
    COLUMN_LINE_STATE_BYTES = 128   /* for each thread, in registers and in shared memory */
};

#endif
