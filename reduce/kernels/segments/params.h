/* What the segments walks add to reduce_params. The host includes this too. */
enum {
    MAX_SHARES = 1 << 15,  /* so that the product of two share numbers fits 31 bits */
    PREFETCHED_BYTES = 64, /* GPU: what one prefetch is taken to bring */
    BANK_ROW_BYTES = 128,  /* shared memory's banks, side by side */
    BATCHES_AHEAD = 4      /* GPU: offsets that each lane loads at once */
};

typedef struct segments_params {
    divisor shares;                     /* warps, or the blocks of a cpu launch */
    long long most_rows, most_elements; /* in one share */
} segments_params;
