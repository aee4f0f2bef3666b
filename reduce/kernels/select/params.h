/* What the select walks add to reduce_params. The host includes this too. */
typedef struct select_params {
    long long unused;
} select_params;
