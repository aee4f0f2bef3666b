/* Plans kernels/cpu/select_along.h, select_across.h and select_segments.h. */
#include "cpu_segments.h"
#include "select.h"

enum {
    ACROSS_LENGTH_FOR_EACH_LANE = 48, /* up to here, rows do better with a lane each */
    ACROSS_BYTES = 512,               /* of neighbouring outputs that an item reads together */
    ACROSS_LIST_BYTES = 32 * 1024,
    ALWAYS_INSERTED_FOR_EACH_PLACE =
        2, /* times k and the lanes: nearly every vector joins a list */
    PART_ELEMENTS_FOR_EACH_PLACE = 1024, /* times k: each part must fill its list anew */
    MAX_PARTIAL_LISTS = 1 << 20,
    LIST_PLACE_BYTES = 16, /* a rank and a position at most; one more holds the count */
    ROW_WEIGHT_FOR_EACH_PLACE =
        512 /* times k: elements that take as long as a ragged row's own work */
};

static const char ALONG[] = "select_along", ACROSS[] = "select_across",
                  SEGMENTS[] = "select_segments";

static bool walks_across(const job *work, int64_t lanes) {
    const layout *shape = &work->shape;
    return !work->problem.segmented && shape->kept.count >= lanes / 2 &&
           (layout_prefers_columns(shape) ||
            shape->reduced.count <= ACROSS_LENGTH_FOR_EACH_LANE * lanes);
}

static int64_t item_vectors(const job *work, int64_t lanes) {
    int64_t list_bytes = work->problem.k * lanes * (work->element_bytes + work->index_bytes);
    int64_t vectors =
        smaller(ACROSS_BYTES / (lanes * work->element_bytes), ACROSS_LIST_BYTES / list_bytes);
    return layout_prefers_columns(&work->shape) ? power_of_two_below(vectors) : 1;
}

static int64_t item_count(const job *work, const recipe *chosen, const layout *shape) {
    int64_t lanes = chosen->sizes.line;
    return divide_up(shape->kept.count,
                     chosen->walk == ACROSS ? lanes * item_vectors(work, lanes) : 1);
}

static warp_status choose_walk(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    const int64_t k = work->problem.k;
    sizes->line = asked_or(work->asked.line, work->hardware->vector_bytes / work->hot_lane_bytes);
    if (walks_across(work, sizes->line)) {
        chosen->walk = ACROSS;
        sizes->unroll = asked_or(work->asked.unroll, DEFAULT_UNROLL);
        recipe_define(chosen, "VECTORS", item_vectors(work, sizes->line));
        recipe_define(chosen, "ALWAYS_INSERTS",
                      work->shape.reduced.count <=
                          ALWAYS_INSERTED_FOR_EACH_PLACE * k * sizes->line);
        return WARP_OK;
    }
    chosen->walk = work->problem.segmented ? SEGMENTS : ALONG;
    sizes->unroll = asked_or(work->asked.unroll,
                             clamp(divide_up(2 * k, sizes->line), DEFAULT_UNROLL, MAX_TILE));
    return sizes->unroll * sizes->line < k ? decline("needs line times unroll to reach k")
                                           : WARP_OK;
}

static int64_t row_weight(const job *work) {
    return ROW_WEIGHT_FOR_EACH_PLACE * work->problem.k;
}

static warp_status choose_parts(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    const layout *shape = &work->shape;
    chosen->threads = cpu_useful_threads(work);
    chosen->prefetches = input_bytes(work) > CACHED_BYTES &&
                         (chosen->walk == ACROSS || layout_has_dense_rows(shape));
    int64_t parts =
        clamp(cpu_wanted_blocks(work, chosen->threads) / item_count(work, chosen, shape), 1,
              shape->reduced.count / (PART_ELEMENTS_FOR_EACH_PLACE * work->problem.k));
    sizes->parts = asked_or(work->asked.parts, parts);
    chosen->split = sizes->parts > 1;
    if (chosen->split && shape->kept.count > MAX_PARTIAL_LISTS / sizes->parts)
        return decline("has too many outputs to split each into parts");
    int64_t tile = sizes->unroll * (chosen->walk == ALONG ? sizes->line : 1);
    chosen->levels = job_levels(work, divide_up(shape->reduced.count, tile * sizes->parts));
    return WARP_OK;
}

static warp_status choose(const job *work, recipe *chosen) {
    WARP_TRY(select_define_ops(work, chosen));
    recipe_define(chosen, "K", work->problem.k);
    WARP_TRY(choose_walk(work, chosen));
    if (chosen->walk != SEGMENTS)
        return choose_parts(work, chosen);
    cpu_choose_shares(work, row_weight(work), chosen);
    chosen->split = true;
    return WARP_OK;
}

/* Along a row, further along it; across columns, some rows down; across rows, the next item. */
static int64_t prefetch_distance(const job *work, const recipe *chosen, const layout *shape) {
    if (chosen->walk != ACROSS)
        return PREFETCH_BYTES / work->element_bytes;
    if (layout_prefers_columns(shape))
        return chosen->sizes.unroll * innermost(&shape->reduced)->stride;
    return chosen->sizes.line * innermost(&shape->kept)->stride;
}

static void make_room_for_parts(const job *work, const recipe *chosen, int64_t count,
                                schedule *planned) {
    planned->partial_bytes = count * (work->problem.k + 1) * LIST_PLACE_BYTES;
    planned->workspace_bytes = count * work->state_capacity_bytes * chosen->sizes.line;
}

static void arrange_shares(const job *work, const recipe *chosen, schedule *planned) {
    const int64_t shares = chosen->sizes.parts;
    planned->launches[0] =
        (warp_launch_shape){.blocks = (uint32_t)shares, .threads = (uint32_t)chosen->threads};
    planned->launches[1] = (warp_launch_shape){.blocks = (uint32_t)shares, .threads = 1};
    make_room_for_parts(work, chosen, 2 * shares, planned);
    segments_arrange(work, row_weight(work), shares, planned);
}

static void arrange_parts(const job *work, const recipe *chosen, const layout *shape,
                          schedule *planned) {
    reduce_params *params = &planned->params[0];
    const int64_t rows = shape->kept.count, parts = chosen->sizes.parts;
    params->item_count = item_count(work, chosen, shape);
    params->parts = divisor_of(parts);
    params->block_items =
        divide_up(params->item_count * parts, cpu_wanted_blocks(work, chosen->threads));
    planned->launches[0] = (warp_launch_shape){
        .blocks = (uint32_t)divide_up(params->item_count * parts, params->block_items),
        .threads = (uint32_t)chosen->threads};
    if (chosen->split) {
        make_room_for_parts(work, chosen, rows * parts, planned);
        planned->launches[1] = (warp_launch_shape){.blocks = (uint32_t)rows, .threads = 1};
    }
    planned->params[1] = *params;
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    planned->params[0].ahead = prefetch_distance(work, chosen, shape);
    if (chosen->walk == SEGMENTS)
        arrange_shares(work, chosen, planned);
    else
        arrange_parts(work, chosen, shape, planned);
}

const strategy simd_select_strategy = {
    .info = {"simd_select", "topk and argtopk: vector lanes and threads behind a rising bar",
             false},
    .offers = {.line = 1, .unroll = 1, .parts = 1},
    .choose = choose,
    .arrange = arrange,
    .meets = DEMAND_SELECTION | DEMAND_SEGMENTS,
};
