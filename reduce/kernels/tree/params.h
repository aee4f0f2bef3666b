/* What the tree walks add to reduce_params. The host includes this too. */
typedef struct tree_params {
    long long unused;
} tree_params;
