/* What the segments walks add to reduce_params. The host includes this too. */
typedef struct segments_params {
    long long unused;
} segments_params;
