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
    BLOCK_BYTES = 4 << 20,
    MOST_BLOCKS_FOR_EACH_THREAD = 32,
    LEAST_BLOCKS_FOR_EACH_THREAD = 8, /* so that a delayed thread holds up little */
    TILE_STATE_BYTES = 16 * 1024,     /* half of an L1 cache */
    SHORT_ROW_VECTORS = 3, /* below this, transposing rows costs less than merging their lanes */
    HEAVY_SHORT_ROW_VECTORS = 24,
    SQUARE_BYTES = 16,
    SHORT_COLUMN_MAX_LENGTH = 12,
    FOLDED_ROWS_THAT_PAY = 16,
    FOLDED_MAX_VECTORS_UNFOLDED = 2,
    CACHED_BYTES = 1024 * 1024, /* an input up to this is not worth prefetching */
    PREFETCH_BYTES = 4096,
    PREFETCH_WIDE_ROWS = 2,
    GATHER_ROWS_AHEAD = 24,
    STREAMS = 4,
    STREAM_BYTES = 3072,
    LONG_STREAM_BYTES = 32 * 1024,
    CACHE_LINE_BYTES = 64,
    FALSE_SHARING_BYTES = 128
};

static const char ROWS[] = "rows", SHORT_ROWS[] = "short_rows", COLUMNS[] = "columns",
                  SHORT_COLUMNS[] = "short_columns", GATHER[] = "gather";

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

static bool has_fixed_length(const axis_list *axes) {
    for (int i = 0; i < axes->rank; i++)
        if (axes->at[i].varies)
            return false;
    return true;
}

static bool walks_columns(const recipe *chosen) {
    return chosen->walk == COLUMNS || chosen->walk == SHORT_COLUMNS;
}

/* Whether a state costs more to update and to merge across lanes than one vector operation. */
static bool has_heavy_state(const job *work) {
    return work->state_bytes > work->hot_lane_bytes;
}

static bool choose_columns(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    const axis *across = innermost(&shape->kept);
    int64_t fold = choose_fold(shape, chosen->sizes.line), length = shape->reduced.count;
    if (!layout_prefers_columns(shape) || across->stride != 1 ||
        across->granule * fold < chosen->sizes.line)
        return false;
    bool is_short = length >= 1 && length <= SHORT_COLUMN_MAX_LENGTH &&
                    has_fixed_length(&shape->reduced) && work->asked.parts <= 1;
    chosen->walk = is_short ? SHORT_COLUMNS : COLUMNS;
    chosen->length = is_short ? length : 0;
    chosen->fold = fold;
    return true;
}

static bool choose_short_rows(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    const axis *along = innermost(&shape->reduced);
    int64_t lanes = chosen->sizes.line, length = along->length;
    int64_t longest = lanes * (has_heavy_state(work) ? HEAVY_SHORT_ROW_VECTORS : SHORT_ROW_VECTORS);
    bool whole = length < 2 * (int64_t)LONG_UNROLL;
    if (shape->reduced.rank > 1 || along->stride != 1 || along->varies || length >= longest ||
        shape->kept.count < lanes / 2 || work->asked.parts > 1 ||
        (work->asked.unroll && work->asked.unroll != LONG_UNROLL))
        return false;
    /* A row shorter than a transposed square is read with its neighbours. */
    if (length < smaller(lanes, SQUARE_BYTES / work->element_bytes) &&
        !layout_has_dense_rows(shape))
        return false;
    chosen->walk = SHORT_ROWS;
    chosen->length = whole ? length : LONG_UNROLL + length % LONG_UNROLL;
    return true;
}

static void choose_walk(const job *work, recipe *chosen) {
    if (choose_columns(work, chosen) || choose_short_rows(work, chosen))
        return;
    const layout *shape = &work->shape;
    int64_t lanes = chosen->sizes.line;
    bool along = shape->kept.count < lanes / 2 || !layout_prefers_columns(shape);
    chosen->walk = along && innermost(&shape->reduced)->length >= lanes ? ROWS : GATHER;
}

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

static int64_t input_bytes(const job *work) {
    return work->shape.kept.count * work->shape.reduced.count * work->element_bytes;
}

/* Whether the walk's next reads lie at a known distance. */
static bool walks_in_order(const layout *shape, const recipe *chosen) {
    if (chosen->walk == SHORT_ROWS)
        return layout_has_dense_rows(shape);
    if (chosen->walk == GATHER)
        return chosen->sizes.line > 1 && shape->reduced.count >= GATHER_ROWS_AHEAD;
    return walks_columns(chosen) ||
           (chosen->walk == ROWS && innermost(&shape->reduced)->stride == 1);
}

static int64_t wanted_blocks(const job *work, int64_t threads) {
    if (threads == 1)
        return 1;
    return threads * clamp(input_bytes(work) / threads / BLOCK_BYTES, LEAST_BLOCKS_FOR_EACH_THREAD,
                           MOST_BLOCKS_FOR_EACH_THREAD);
}

static warp_status finish_choice(const job *work, int64_t threads, recipe *chosen) {
    int64_t items = item_count(work, chosen, &work->shape);
    int64_t parts = chosen->length ? 1
                                   : clamp(wanted_blocks(work, threads) / items, 1,
                                           input_bytes(work) / items / PART_BYTES);
    chosen->sizes.parts = asked_or(work->asked.parts, parts);
    chosen->split = chosen->sizes.parts > 1;
    if (chosen->split && items > INT32_MAX / chosen->sizes.parts / KIB)
        return decline("has too many outputs to split each into parts");
    chosen->threads = threads;
    chosen->prefetches = input_bytes(work) > CACHED_BYTES && walks_in_order(&work->shape, chosen);
    int64_t part_bytes = work->shape.reduced.count * work->element_bytes / chosen->sizes.parts;
    bool from_memory = input_bytes(work) > (int64_t)work->hardware->cache_bytes;
    int64_t stream_bytes = from_memory && !has_heavy_state(work) ? STREAM_BYTES : LONG_STREAM_BYTES;
    bool streams = chosen->prefetches && chosen->walk == ROWS && work->shape.reduced.rank == 1 &&
                   part_bytes >= STREAMS * stream_bytes;
    chosen->streams = streams ? STREAMS : 1;
    /* Memory answers fastest when the streams take short turns, which a light state allows. */
    if (streams && !has_heavy_state(work) && from_memory)
        chosen->sizes.unroll = asked_or(
            work->asked.unroll, clamp(CACHE_LINE_BYTES / (chosen->sizes.line * work->element_bytes),
                                      2, DEFAULT_UNROLL));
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
    choose_walk(work, chosen);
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

/* Along spans that lie `pitch` apart, past the gaps between them. */
static void prefetch_spans(int64_t elements, int64_t length, int64_t pitch, reduce_params *params) {
    params->ahead = elements / length * pitch + elements % length;
    params->ahead_turn = length - elements % length;
    params->ahead_gap = pitch - length;
}

static void aim_prefetches(const job *work, const recipe *chosen, const layout *shape,
                           reduce_params *params) {
    const axis *along = innermost(&shape->reduced), *across = innermost(&shape->kept);
    int64_t elements = PREFETCH_BYTES / work->element_bytes;
    bool short_streams = chosen->streams > 1 && !chosen->split &&
                         along->length * work->element_bytes < STREAMS * (int64_t)LONG_STREAM_BYTES;
    if (short_streams) {
        params->ahead = across->stride; /* they go on in the next row */
    } else if (chosen->walk == ROWS) {
        prefetch_spans(elements / chosen->streams, along->length,
                       shape->reduced.rank > 1 ? along[-1].stride : across->stride, params);
    } else if (chosen->walk == GATHER) {
        params->ahead = GATHER_ROWS_AHEAD * shape->reduced.at[0].stride;
    } else if (chosen->walk == SHORT_ROWS) {
        params->ahead = round_up(elements, along->length * chosen->sizes.line);
    } else {
        /* Wide rows are streams of their own. Narrow ones need the rows, or the tile, to come. */
        int64_t width = across->length * chosen->fold / params->row_tiles.value;
        int64_t rows = chosen->length ? chosen->length : chosen->sizes.unroll;
        int64_t rounds = divide_up(elements, width * rows);
        if (width >= PREFETCH_WIDE_ROWS * elements ||
            (chosen->length && params->row_tiles.value > 1))
            params->ahead = elements / STREAMS;
        else if (!chosen->length)
            params->ahead = rounds * rows * chosen->fold * along->stride;
        else if (shape->kept.rank > 1)
            params->ahead = rounds * across[-1].stride;
    }
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    reduce_params *params = &planned->params[0];
    int64_t lanes = chosen->sizes.line, parts = chosen->sizes.parts, levels = 1;
    params->item_count = item_count(work, chosen, shape);
    params->parts = divisor_of(parts);
    params->item_states = chosen->walk == ROWS ? smaller(lanes, shape->kept.count) : 1;
    if (walks_columns(chosen)) {
        schedule_columns(shape, chosen->fold, params);
        params->row_tiles = divisor_of(tiles_across(work, chosen, shape));
        params->item_states = tile_states(work, chosen, shape);
        levels = chosen->levels;
    }

    if (chosen->prefetches)
        aim_prefetches(work, chosen, shape, params);

    int64_t capacity_bytes = work->state_capacity_bytes * lanes;
    params->workspace_pitch = params->item_states * levels + divide_up(FALSE_SHARING_BYTES, lanes);
    planned->workspace_bytes = chosen->threads * params->workspace_pitch * capacity_bytes;
    if (chosen->split)
        planned->partial_bytes = params->item_count * parts * params->item_states * capacity_bytes;

    int64_t pieces = params->item_count * parts;
    int64_t blocks = wanted_blocks(work, chosen->threads);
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
