/* The cpu strategies. All pick a walk (kernels/cpu) by the layout, and differ in lanes and threads.
 */
#include "arithmetic.h"
#include "strategy.h"

#include <stdlib.h>

enum {
    DEFAULT_UNROLL = 8,
    LONG_UNROLL = 16,
    THREAD_BYTES = 256 * 1024, /* the least input that is worth waking a thread for */
    PART_BYTES = 16 * 1024,
    BLOCKS_FOR_EACH_THREAD = 8,   /* so that a delayed thread holds up little */
    TILE_STATE_BYTES = 16 * 1024, /* half of an L1 cache */
    GATHERED_ROW_MAX_LENGTH = 16,
    LONG_ROW = 128, /* from here on, finishing an output costs little beside reading it */
    FOLDED_ROWS_THAT_PAY = 16,
    FOLDED_MAX_VECTORS_UNFOLDED = 2,
    FALSE_SHARING_BYTES = 128
};

static const char ROWS[] = "rows", COLUMNS[] = "columns", GATHER[] = "gather";

static int64_t choose_lanes(const job *work) {
    bool long_rows = work->shape.reduced.count >= LONG_ROW;
    return work->hardware->vector_bytes /
           larger(work->hot_lane_bytes, long_rows ? 1 : work->widest_lane_bytes);
}

/* How many narrow rows to lay side by side; 1 for none. */
static int64_t choose_fold(const layout *shape, int64_t lanes) {
    int64_t width = innermost(&shape->kept)->length;
    int64_t fold = lanes / shared_factor(width, lanes);
    bool pays = layout_has_dense_columns(shape) && width < FOLDED_MAX_VECTORS_UNFOLDED * lanes &&
                width * fold <= MAX_FOLDED_VECTORS * lanes &&
                shape->reduced.count >= FOLDED_ROWS_THAT_PAY * fold &&
                innermost(&shape->reduced)->granule >= fold;
    return pays ? fold : 1;
}

static void choose_walk(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    const axis *across = innermost(&shape->kept), *along = innermost(&shape->reduced);
    int64_t lanes = chosen->sizes.line;
    chosen->walk = GATHER;
    if (layout_prefers_columns(shape) && across->stride == 1) {
        chosen->fold = choose_fold(shape, lanes);
        if (across->granule * chosen->fold >= lanes) {
            chosen->walk = COLUMNS;
            return;
        }
    }
    bool many_rows = shape->kept.count >= lanes;
    if (along->length >= lanes && (shape->kept.count < lanes / 2 || !layout_prefers_columns(shape)))
        chosen->walk = ROWS;
    if (many_rows && layout_has_dense_rows(shape) && along->length < LONG_ROW) {
        chosen->length = along->length;
        if (along->length % lanes && along->length < smaller(2 * lanes, GATHERED_ROW_MAX_LENGTH))
            chosen->walk = GATHER;
    }
}

static int64_t tiles_across(const job *work, const recipe *chosen, const layout *shape) {
    int64_t lanes = chosen->sizes.line;
    int64_t vectors = innermost(&shape->kept)->length / lanes;
    int64_t tile_vectors = larger(TILE_STATE_BYTES / (work->state_bytes * lanes), 1);
    return chosen->fold > 1 ? 1 : divide_up(vectors, tile_vectors);
}

static int64_t item_count(const job *work, const recipe *chosen, const layout *shape) {
    if (chosen->walk != COLUMNS)
        return divide_up(shape->kept.count, chosen->sizes.line);
    return shape->kept.count / innermost(&shape->kept)->length * tiles_across(work, chosen, shape);
}

/* Tiles that a lane absorbs in one part, at most. */
static int64_t steps_of(const job *work, const recipe *chosen) {
    const constants *sizes = &chosen->sizes;
    int64_t elements = divide_up(work->shape.reduced.count, sizes->parts);
    if (chosen->walk != ROWS)
        return divide_up(elements, sizes->unroll * larger(chosen->fold, 1));
    int64_t spans = elements / innermost(&work->shape.reduced)->length;
    return divide_up(elements, sizes->unroll * sizes->line) + (spans > 1 ? spans : 0);
}

static int64_t input_bytes(const job *work) {
    return work->shape.kept.count * work->shape.reduced.count * work->element_bytes;
}

static warp_status finish_choice(const job *work, int64_t threads, recipe *chosen) {
    int64_t items = item_count(work, chosen, &work->shape);
    int64_t parts = threads == 1 ? 1
                                 : clamp(BLOCKS_FOR_EACH_THREAD * threads / items, 1,
                                         input_bytes(work) / items / PART_BYTES);
    chosen->sizes.parts = asked_or(work->asked.parts, parts);
    chosen->split = chosen->sizes.parts > 1;
    if (chosen->split && items > INT32_MAX / chosen->sizes.parts / KIB)
        return decline("has too many outputs to split each into parts");
    if (chosen->split)
        chosen->length = 0;
    chosen->threads = threads;
    chosen->levels = job_levels(work, steps_of(work, chosen));
    return WARP_OK;
}

static warp_status choose_scalar(const job *work, recipe *chosen) {
    chosen->walk = GATHER;
    chosen->sizes = (constants){.line = 1, .unroll = asked_or(work->asked.unroll, 1)};
    return finish_choice(work, 1, chosen);
}

static warp_status choose_vectors(const job *work, int64_t threads, recipe *chosen) {
    chosen->sizes.line = asked_or(work->asked.line, choose_lanes(work));
    choose_walk(work, chosen);
    /* A state larger than one of the hot lanes costs enough for each tile to pay for longer ones.
     */
    bool long_tiles = chosen->walk == ROWS && work->state_bytes > work->hot_lane_bytes;
    chosen->sizes.unroll = asked_or(work->asked.unroll, long_tiles ? LONG_UNROLL : DEFAULT_UNROLL);
    return finish_choice(work, threads, chosen);
}

static warp_status choose_simd(const job *work, recipe *chosen) {
    return choose_vectors(work, 1, chosen);
}

static int64_t useful_threads(const job *work) {
    int64_t bytes = input_bytes(work) + work->shape.kept.count * work->widest_lane_bytes;
    return clamp(bytes / THREAD_BYTES, 1, work->hardware->processors);
}

static warp_status choose_threads(const job *work, recipe *chosen) {
    int64_t at_least = smaller(2, work->hardware->processors);
    return choose_vectors(work, larger(useful_threads(work), at_least), chosen);
}

const strategy *cpu_preferred_strategy(const job *work) {
    return useful_threads(work) > 1 ? &threads_strategy : &simd_strategy;
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    reduce_params *params = &planned->params[0];
    int64_t lanes = chosen->sizes.line, parts = chosen->sizes.parts, levels = 1;
    params->item_count = item_count(work, chosen, shape);
    params->parts = divisor_of(parts);
    params->item_states = chosen->walk == ROWS ? smaller(lanes, shape->kept.count) : 1;
    if (chosen->walk == COLUMNS) {
        schedule_columns(shape, chosen->fold, params);
        params->row_tiles = divisor_of(tiles_across(work, chosen, shape));
        params->item_states =
            divide_up(params->columns.value * chosen->fold, lanes * params->row_tiles.value) + 1;
        levels = chosen->levels;
    }

    int64_t capacity_bytes = work->state_capacity_bytes * lanes;
    params->workspace_pitch = params->item_states * levels + divide_up(FALSE_SHARING_BYTES, lanes);
    planned->workspace_bytes = chosen->threads * params->workspace_pitch * capacity_bytes;
    if (chosen->split)
        planned->partial_bytes = params->item_count * parts * params->item_states * capacity_bytes;

    int64_t pieces = params->item_count * parts;
    int64_t blocks = chosen->threads > 1 ? BLOCKS_FOR_EACH_THREAD * chosen->threads : 1;
    params->block_items = divide_up(pieces, blocks);
    planned->launches[0] = (warp_launch_shape){
        .blocks = (uint32_t)divide_up(pieces, params->block_items),
        .threads = (uint32_t)chosen->threads,
    };
    planned->launches[1] = (warp_launch_shape){
        .blocks = (uint32_t)params->item_count,
        .threads = (uint32_t)clamp(planned->partial_bytes / THREAD_BYTES, 1, chosen->threads),
    };
    planned->params[1] = *params;
}

const strategy scalar_strategy = {
    .info = {"scalar", "one element at a time on one thread: the baseline", false},
    .offers = {.unroll = 1},
    .choose = choose_scalar,
    .arrange = arrange,
};
const strategy simd_strategy = {
    .info = {"simd", "vector lanes on the calling thread", false},
    .offers = {.line = 1, .unroll = 1},
    .choose = choose_simd,
    .arrange = arrange,
};
const strategy threads_strategy = {
    .info = {"threads", "vector lanes on as many threads as the input pays for", false},
    .offers = {.line = 1, .unroll = 1, .parts = 1},
    .choose = choose_threads,
    .arrange = arrange,
};
