/* What the segments walks add to reduce_params. The host includes this too. */
enum {
    MAX_SHARES = 1 << 15, /* so that the product of two share numbers fits 31 bits */
    BANK_ROW_BYTES = 128, /* shared memory's banks, side by side */
    BATCHES_AHEAD = 4     /* GPU: offsets that each lane keeps in flight */
};

typedef struct segments_params {
    divisor shares;                     /* warps, or the blocks of a cpu launch */
    long long most_rows, most_elements; /* in one share */
} segments_params;
