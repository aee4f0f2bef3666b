/* What the tree walks add to reduce_params. The host includes this too. */
enum {
    LEAF_ELEMENTS = 16,
    PANEL_BYTES = 128, /* across the widest panel */
    TABLE_RADIX = 4    /* GPU: nodes that a thread joins between two barriers */
};

/* A tile is `across` neighbouring outputs. A part of it is `part_nodes` of each one's nodes. */
typedef struct tree_params {
    long long row_nodes;
    divisor part_nodes, across;
    divisor fan_in;                       /* GPU: parts that one block joins */
    long long tile_states, tile_counters; /* GPU: the scratch of all a tile's levels */
} tree_params;
