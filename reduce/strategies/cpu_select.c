/* Plans kernels/cpu/select_along.h and select_across.h. */
#include "cpu.h"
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
    STATES_ALIGNMENT = 256
};

static const char ALONG[] = "select_along", ACROSS[] = "select_across";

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
    return divide_up(select_row_count(work, shape),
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
    chosen->walk = ALONG;
    sizes->unroll = asked_or(work->asked.unroll,
                             clamp(divide_up(2 * k, sizes->line), DEFAULT_UNROLL, MAX_TILE));
    return sizes->unroll * sizes->line < k ? decline("needs line times unroll to reach k")
                                           : WARP_OK;
}

static warp_status choose(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    WARP_TRY(select_define_ops(work, chosen));
    recipe_define(chosen, "K", work->problem.k);
    WARP_TRY(choose_walk(work, chosen));
    chosen->threads = cpu_useful_threads(work);
    chosen->prefetches =
        input_bytes(work) > CACHED_BYTES &&
        (chosen->walk == ACROSS || layout_has_dense_rows(&work->shape) || work->problem.segmented);

    int64_t rows = select_row_count(work, &work->shape);
    int64_t parts =
        clamp(cpu_wanted_blocks(work, chosen->threads) / item_count(work, chosen, &work->shape), 1,
              select_row_length(work) / (PART_ELEMENTS_FOR_EACH_PLACE * work->problem.k));
    sizes->parts = asked_or(work->asked.parts, parts);
    chosen->split = sizes->parts > 1;
    if (chosen->split && rows > MAX_PARTIAL_LISTS / sizes->parts)
        return decline("has too many outputs to split each into parts");
    int64_t tile = sizes->unroll * (chosen->walk == ALONG ? sizes->line : 1);
    chosen->levels = job_levels(work, divide_up(work->shape.reduced.count, tile * sizes->parts));
    return WARP_OK;
}

/* Along a row, further along it; across columns, some rows down; across rows, the next item. */
static int64_t prefetch_distance(const job *work, const recipe *chosen, const layout *shape) {
    if (chosen->walk == ALONG)
        return PREFETCH_BYTES / work->element_bytes;
    if (layout_prefers_columns(shape))
        return chosen->sizes.unroll * innermost(&shape->reduced)->stride;
    return chosen->sizes.line * innermost(&shape->kept)->stride;
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    reduce_params *params = &planned->params[0];
    const int64_t rows = select_row_count(work, shape), parts = chosen->sizes.parts;
    params->item_count = item_count(work, chosen, shape);
    params->parts = divisor_of(parts);
    params->ahead = prefetch_distance(work, chosen, shape);
    params->block_items =
        divide_up(params->item_count * parts, cpu_wanted_blocks(work, chosen->threads));
    planned->launches[0] = (warp_launch_shape){
        .blocks = (uint32_t)divide_up(params->item_count * parts, params->block_items),
        .threads = (uint32_t)chosen->threads};
    if (chosen->split) {
        params->select.states_at =
            round_up(rows * parts * (work->problem.k + 1) * LIST_PLACE_BYTES, STATES_ALIGNMENT);
        planned->partial_bytes = params->select.states_at +
                                 rows * parts * work->state_capacity_bytes * chosen->sizes.line;
        planned->launches[1] = (warp_launch_shape){.blocks = (uint32_t)rows, .threads = 1};
    }
    planned->params[1] = *params;
}

const strategy simd_select_strategy = {
    .info = {"simd_select", "topk and argtopk: vector lanes and threads behind a rising bar",
             false},
    .offers = {.line = 1, .unroll = 1, .parts = 1},
    .choose = choose,
    .arrange = arrange,
    .meets = DEMAND_SELECTION | DEMAND_SEGMENTS,
};
