/* What the GPU's select walk adds to reduce_params. The host includes this too. */
typedef struct select_params {
    long long k;
    long long states_at; /* bytes into the partials: the lists come first, then fused ops' states */
    /* Segments: a row of 2^stretch_shift elements or more is shared among blocks. */
    long long stretch_shift, stretch_count;
} select_params;
