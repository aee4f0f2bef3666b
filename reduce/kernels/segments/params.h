/* What the segments walks add to reduce_params. The host includes this too. */
enum {
    BANK_ROW_BYTES = 128, /* shared memory's banks, side by side */
    BATCHES_AHEAD = 4     /* GPU: offsets that each lane keeps in flight */
};

typedef struct segments_params {
    long long share_count;              /* warps, or the blocks of a cpu launch */
    long long most_rows, most_elements; /* in one share */
} segments_params;
