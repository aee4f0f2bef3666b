/* What the host and the kernels share: the list of primitives, and the layout of their data. */
#ifndef PRIMITIVES_CONTRACT_H
#define PRIMITIVES_CONTRACT_H

#include <warp/types.h>

/* X(name, signature, model, detail). warp_<name> is called as kernels.h's CALL_<signature> says,
 * and must agree with model.c's model_<model>, given the detail. */
#define PRIMITIVES(X)                                    \
    X(shuffle, OPERAND, shuffle, WARP_SHUFFLE_INDEX)     \
    X(shuffle_xor, OPERAND, shuffle, WARP_SHUFFLE_XOR)   \
    X(shuffle_up, OPERAND, shuffle, WARP_SHUFFLE_UP)     \
    X(shuffle_down, OPERAND, shuffle, WARP_SHUFFLE_DOWN) \
    X(broadcast, UNIFORM, shuffle, WARP_SHUFFLE_INDEX)   \
    X(all, VALUE, vote, true)                            \
    X(any, VALUE, vote, false)                           \
    X(ballot, BALLOT, ballot, 0)                         \
    X(elect, ELECT, elect, 0)                            \
    X(sum, VALUE, reduce, WARP_OP_SUM)                   \
    X(prod, VALUE, reduce, WARP_OP_PROD)                 \
    X(min, VALUE, reduce, WARP_OP_MIN)                   \
    X(max, VALUE, reduce, WARP_OP_MAX)                   \
    X(inclusive_sum, VALUE, inclusive, WARP_OP_SUM)      \
    X(inclusive_prod, VALUE, inclusive, WARP_OP_PROD)    \
    X(exclusive_sum, VALUE, exclusive, WARP_OP_SUM)      \
    X(exclusive_prod, VALUE, exclusive, WARP_OP_PROD)    \
    X(argmin, INDEX, arg, WARP_OP_MIN)                   \
    X(argmax, INDEX, arg, WARP_OP_MAX)                   \
    X(segmented_sum, FLAG, segmented, WARP_OP_SUM)       \
    X(block_sum, BLOCK, block, WARP_OP_SUM)              \
    X(block_prod, BLOCK, block, WARP_OP_PROD)            \
    X(block_min, BLOCK, block, WARP_OP_MIN)              \
    X(block_max, BLOCK, block, WARP_OP_MAX)              \
    X(block_sum_all, BLOCK, block_all, WARP_OP_SUM)      \
    X(block_prod_all, BLOCK, block_all, WARP_OP_PROD)    \
    X(block_min_all, BLOCK, block_all, WARP_OP_MIN)      \
    X(block_max_all, BLOCK, block_all, WARP_OP_MAX)

enum { MAX_LINE = 16, TIMED_BLOCK_THREADS = 256 };

/* One thread's arguments, replaced by its results. */
typedef struct thread_record {
    WARP_ALIGNED(16) warp_u64 value[MAX_LINE]; /* the line's elements, packed */
    warp_u32 index[MAX_LINE];
    warp_mask mask;   /* from ballot and elect */
    warp_u32 operand; /* a lane, distance or xor mask */
    warp_bool flag;   /* a predicate, or a segment's head */
    warp_bool leaves; /* before the call, in GROUP_SURVIVORS */
} thread_record;

typedef enum group_kind { GROUP_WHOLE, GROUP_PARTS, GROUP_PRESENT, GROUP_SURVIVORS } group_kind;

typedef struct primitive_params {
    thread_record *records;
    group_kind group;
    warp_u32 width;
    warp_u32 repeats; /* for timing, as is the next */
    warp_u32 zero;    /* which the compiler cannot know */
} primitive_params;

#endif
