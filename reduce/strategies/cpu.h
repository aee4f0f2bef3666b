/* Rules that the parts of the cpu planner share. */
#ifndef REDUCE_CPU_H
#define REDUCE_CPU_H

#include "arithmetic.h"
#include "cpu_tuning.h"
#include "strategy.h"

/* The walks; a recipe's is one of these pointers. */
extern const char ROWS[], SHORT_ROWS[], COLUMNS[], SHORT_COLUMNS[], GATHER[], TREE_ROWS[],
    TREE_COLUMNS[];

/* The threads that the input pays for, and the blocks that keep so many evenly busy. */
int64_t cpu_useful_threads(const job *work);
int64_t cpu_wanted_blocks(const job *work, int64_t threads);
/* Given the lanes, sets the walk, and its fold or constant length. */
void cpu_choose_walk(const job *work, recipe *chosen);
/* Given the walk, sets the threads and the parts. */
warp_status cpu_choose_parts(const job *work, int64_t threads, recipe *chosen);
/* All of a schedule but prefetches. A worker gets room for `levels` times an item's states. */
void cpu_arrange(const job *work, const recipe *chosen, const layout *shape, int64_t levels,
                 schedule *planned);
/* Given the parts, sets the streams and whether to prefetch. Streams may shorten the unroll. */
void cpu_choose_streams(const job *work, recipe *chosen);
void cpu_aim_prefetches(const job *work, const recipe *chosen, const layout *shape,
                        reduce_params *params);

static inline int64_t input_bytes(const job *work) {
    return work->shape.kept.count * work->shape.reduced.count * work->element_bytes;
}

static inline bool walks_columns(const recipe *chosen) {
    return chosen->walk == COLUMNS || chosen->walk == SHORT_COLUMNS || chosen->walk == TREE_COLUMNS;
}

/* Whether a state costs more to update and to merge across lanes than one vector operation. */
static inline bool has_heavy_state(const job *work) {
    return work->state_bytes > work->hot_lane_bytes;
}

#endif
