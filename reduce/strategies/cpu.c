/* The cpu strategies, which differ in lanes and threads, and how they share out the work. */
#include "cpu.h"

static int64_t most_tile_vectors(const job *work, const recipe *chosen) {
    return larger(TILE_STATE_BYTES / (work->state_bytes * chosen->sizes.line), 1);
}

static int64_t tiles_across(const job *work, const recipe *chosen, const layout *shape) {
    int64_t vectors = innermost(&shape->kept)->length / chosen->sizes.line;
    return chosen->fold > 1 ? 1 : divide_up(vectors, most_tile_vectors(work, chosen));
}

/* Room for the widest tile, with its odd columns. A row that varies may have fewer, wider tiles
 * when it is shorter, and must then fit the same scratch. */
static int64_t tile_states(const job *work, const recipe *chosen, const layout *shape) {
    const axis *across = innermost(&shape->kept);
    int64_t vectors = divide_up(across->length * chosen->fold, chosen->sizes.line);
    return 1 + (across->varies ? smaller(vectors, most_tile_vectors(work, chosen))
                               : divide_up(vectors, tiles_across(work, chosen, shape)));
}

static int64_t item_count(const job *work, const recipe *chosen, const layout *shape) {
    if (!walks_columns(chosen))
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

int64_t cpu_wanted_blocks(const job *work, int64_t threads) {
    if (threads == 1)
        return 1;
    return threads * clamp(input_bytes(work) / threads / BLOCK_BYTES, LEAST_BLOCKS_FOR_EACH_THREAD,
                           MOST_BLOCKS_FOR_EACH_THREAD);
}

warp_status cpu_choose_parts(const job *work, int64_t threads, recipe *chosen) {
    int64_t items = item_count(work, chosen, &work->shape);
    int64_t parts = chosen->length ? 1
                                   : clamp(cpu_wanted_blocks(work, threads) / items, 1,
                                           input_bytes(work) / items / PART_BYTES);
    chosen->sizes.parts = asked_or(work->asked.parts, parts);
    chosen->split = chosen->sizes.parts > 1;
    if (chosen->split && items > INT32_MAX / chosen->sizes.parts / KIB)
        return decline("has too many outputs to split each into parts");
    chosen->threads = threads;
    return WARP_OK;
}

static warp_status finish_choice(const job *work, int64_t threads, recipe *chosen) {
    WARP_TRY(cpu_choose_parts(work, threads, chosen));
    cpu_choose_streams(work, chosen);
    chosen->levels = job_levels(work, steps_of(work, chosen));
    return WARP_OK;
}

static warp_status choose_scalar(const job *work, recipe *chosen) {
    chosen->walk = GATHER;
    chosen->sizes = (constants){.line = 1, .unroll = asked_or(work->asked.unroll, 1)};
    return finish_choice(work, 1, chosen);
}

static warp_status choose_vectors(const job *work, int64_t threads, recipe *chosen) {
    chosen->sizes.line =
        asked_or(work->asked.line, work->hardware->vector_bytes / work->hot_lane_bytes);
    cpu_choose_walk(work, chosen);
    bool long_tiles = chosen->walk == SHORT_ROWS || (chosen->walk == ROWS && has_heavy_state(work));
    int64_t unroll = long_tiles ? LONG_UNROLL : DEFAULT_UNROLL;
    if (chosen->walk == GATHER)
        unroll = smaller(unroll, power_of_two_below(work->shape.reduced.count));
    chosen->sizes.unroll = asked_or(work->asked.unroll, unroll);
    return finish_choice(work, threads, chosen);
}

static warp_status choose_simd(const job *work, recipe *chosen) {
    return choose_vectors(work, 1, chosen);
}

int64_t cpu_useful_threads(const job *work) {
    int64_t bytes = input_bytes(work) + work->shape.kept.count * work->widest_lane_bytes;
    return clamp(bytes / THREAD_BYTES, 1, work->hardware->processors);
}

static warp_status choose_threads(const job *work, recipe *chosen) {
    int64_t at_least = smaller(2, work->hardware->processors);
    return choose_vectors(work, larger(cpu_useful_threads(work), at_least), chosen);
}

const strategy *cpu_preferred_strategy(const job *work) {
    return cpu_useful_threads(work) > 1 ? &threads_strategy : &simd_strategy;
}

void cpu_arrange(const job *work, const recipe *chosen, const layout *shape, int64_t levels,
                 schedule *planned) {
    reduce_params *params = &planned->params[0];
    int64_t lanes = chosen->sizes.line, parts = chosen->sizes.parts;
    params->item_count = item_count(work, chosen, shape);
    params->parts = divisor_of(parts);
    params->item_states = chosen->walk == ROWS ? smaller(lanes, shape->kept.count) : 1;
    if (walks_columns(chosen)) {
        schedule_columns(shape, chosen->fold, params);
        params->row_tiles = divisor_of(tiles_across(work, chosen, shape));
        params->item_states = tile_states(work, chosen, shape);
    }

    int64_t capacity_bytes = work->state_capacity_bytes * lanes;
    params->workspace_pitch = params->item_states * levels + divide_up(FALSE_SHARING_BYTES, lanes);
    planned->workspace_bytes = chosen->threads * params->workspace_pitch * capacity_bytes;
    if (chosen->split)
        planned->partial_bytes = params->item_count * parts * params->item_states * capacity_bytes;

    int64_t pieces = params->item_count * parts;
    int64_t blocks = cpu_wanted_blocks(work, chosen->threads);
    params->block_items = divide_up(pieces, blocks);
    planned->launches[0] = (warp_launch_shape){
        .blocks = (uint32_t)divide_up(pieces, params->block_items),
        .threads = (uint32_t)chosen->threads,
    };
    planned->launches[1] = (warp_launch_shape){
        .blocks = (uint32_t)params->item_count,
        .threads = (uint32_t)clamp(planned->partial_bytes / THREAD_BYTES, 1, chosen->threads),
    };
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    cpu_arrange(work, chosen, shape, walks_columns(chosen) ? chosen->levels : 1, planned);
    if (chosen->prefetches)
        cpu_aim_prefetches(work, chosen, shape, &planned->params[0]);
    planned->params[1] = planned->params[0];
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
