/* The numbers behind the planners of ragged rows. The GPU's follow from published figures for
 * Hopper, and have not been tuned on a card; the cpu's were chosen on an AVX2 core. */
#ifndef REDUCE_ANY_SEGMENTS_TUNING_H
#define REDUCE_ANY_SEGMENTS_TUNING_H

enum {
    GPU_CHUNK_BYTES = 64, /* a lane's part of a tile */
    GPU_LONGEST_STRIDED_CHUNK = 16,
    GPU_LEAST_SHARE_PERCENT = 75, /* of a tile: a share this long fits one, wherever it starts */
    GPU_PREFETCHES_TILES = 1,

    CPU_ROW_WEIGHT_BYTES = 32, /* input that takes as long as a row's own work */
    /* Rows below a limit get a lane each. The higher one pays where most rows lie between. */
    CPU_LOW_SHORT_LENGTH = 32,
    CPU_HIGH_SHORT_LENGTH = 128,
    CPU_LONG_LENGTH = 4096 /* from here on, merging a row's lanes costs nothing to speak of */
};

#endif
