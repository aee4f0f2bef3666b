/* Strategies: each turns a job into a recipe for its kernel, and a recipe into a schedule. */
#ifndef REDUCE_STRATEGY_H
#define REDUCE_STRATEGY_H

#include "schedule.h"

enum { RECIPE_MAX_DEFINES = 12 };

/* A strategy's decisions. Parts, the fold's size and a tile's width are not compiled in. */
typedef struct recipe {
    const char *walk; /* the kernel's file; on a GPU, its name too */
    constants sizes;
    int levels;
    int64_t length;        /* of a row, or of its last tile, where that is a constant; else 0 */
    int64_t row_threads;   /* GPU threads that share a row */
    int64_t aligned_lines; /* whole lines start on a multiple of this many */
    int64_t pack;          /* short rows that a thread takes together */
    int64_t cluster;       /* blocks in a cluster; else 0 */
    int64_t fold;          /* rows laid side by side; 0 or 1 if none */
    bool direct;           /* columns: threads store their own results */
    bool split;            /* a second launch merges partials */
    bool prefetches;       /* cpu */
    int64_t streams;       /* cpu: stretches of a row that are read in turns */
    int64_t threads;       /* cpu */
    /* Its launches in order, up to the first NULL, where they are not the walk's usual ones. */
    const char *kernels[REDUCE_MAX_LAUNCHES];
    reduce_constant defines[RECIPE_MAX_DEFINES]; /* macros that only its own walk reads */
    int define_count;
} recipe;

static inline void recipe_define(recipe *chosen, const char *name, int64_t value) {
    chosen->defines[chosen->define_count++] = (reduce_constant){name, value};
}

typedef struct strategy strategy;
struct strategy {
    reduce_strategy_info info;
    constants offers; /* non-zero for each constant that it takes */
    /* Gives UNSUPPORTED_FEATURE, with the reason, to decline. */
    warp_status (*choose)(const job *work, recipe *chosen);
    /* Completes a started schedule. `shape` is the job's, or one with a shorter leading length. */
    void (*arrange)(const job *work, const recipe *chosen, const layout *shape, schedule *planned);
    unsigned meets; /* demands; a job that has any is declined by the strategies that lack one */
    bool unordered; /* merges in whatever order blocks finish */
};

#define STRATEGIES(X) \
    X(serial)         \
    X(warp_down)      \
    X(warp_xor)       \
    X(shared_tree)    \
    X(warp_shared)    \
    X(two_pass)       \
    X(single_pass)    \
    X(atomic)         \
    X(cluster)        \
    X(short_rows)     \
    X(columns)        \
    X(tree)           \
    X(segments)       \
    X(select)         \
    X(scalar)         \
    X(simd)           \
    X(threads)        \
    X(simd_tree)      \
    X(simd_segments)  \
    X(simd_select)

#define DECLARE(name) extern const strategy name##_strategy;
STRATEGIES(DECLARE)
#undef DECLARE

/* Gives NULL for "auto" and for no name. */
warp_status strategy_find(const char *name, const strategy **found);
/* Fills in the recipe of `*which`; if that is NULL, of the best strategy that accepts the job. */
warp_status strategy_choose(const job *work, const strategy **which, recipe *chosen);

/* The planner's first choice for a GPU and for a CPU. */
const strategy *gpu_preferred_strategy(const job *work);
const strategy *cpu_preferred_strategy(const job *work);

#define decline(...) warp_fail(WARP_UNSUPPORTED_FEATURE, __VA_ARGS__)

#endif
