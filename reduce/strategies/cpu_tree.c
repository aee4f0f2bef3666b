/* Plans the cpu walks that follow kernels/tree/order.h. */
#include "any_tree.h"
#include "cpu.h"

#include <stdlib.h>

enum {
    MOST_LANES = PANEL_BYTES / 8, /* so that they fit across a panel of any type */
    MOST_PART_LEAVES = 1 << 30,
    ROW_PREFETCH_BYTES = 1536,
    COLUMN_PREFETCH_BYTES = 512, /* along each of a leaf's 16 rows */
    /* Up to here, the next panel of columns is asked for whole. */
    PREFETCHED_PANEL_BYTES = 64 * 1024
};

static int64_t panel_leaves(const job *work) {
    return PANEL_BYTES / work->element_bytes;
}

/* Whether kernels/cpu/tree_narrow.h applies. */
static bool is_narrow(const layout *shape, int64_t lanes) {
    return shape->kept.rank == 1 && shape->kept.count < lanes && layout_has_dense_columns(shape);
}

/* Other columns that are narrower than a vector take fewer lanes. */
static int64_t choose_lanes(const job *work) {
    const axis *across = innermost(&work->shape.kept);
    int64_t lanes = smaller(work->hardware->vector_bytes / work->hot_lane_bytes, MOST_LANES);
    if (layout_prefers_columns(&work->shape) && across->stride == 1 && across->granule > 1 &&
        !is_narrow(&work->shape, lanes))
        return smaller(lanes, power_of_two_below(across->granule));
    return lanes;
}

/* For kernels/cpu/tree_fold.h. */
static void define_fold(const job *work, bool along, bool narrow, recipe *chosen) {
    recipe_define(chosen, "ALONG", along);
    recipe_define(chosen, "NARROW", narrow);
    recipe_define(chosen, "ONE_ROW", work->shape.kept.count == 1);
    recipe_define(chosen, "STREAM_BYTES", LONG_STREAM_BYTES);
    chosen->streams = STREAMS;
}

/* The short walks serve as they are, where they hold whole rows in registers. */
static void choose_walk(const job *work, recipe *chosen) {
    cpu_choose_walk(work, chosen);
    if (chosen->length && chosen->length == work->shape.reduced.count)
        return;
    bool narrow = is_narrow(&work->shape, chosen->sizes.line);
    bool along = !narrow && (chosen->walk == ROWS || chosen->walk == SHORT_ROWS ||
                             work->shape.kept.count < chosen->sizes.line / 2);
    bool has_vectors = innermost(&work->shape.kept)->granule >= chosen->sizes.line;
    define_fold(work, along, narrow, chosen);
    chosen->walk = walks_columns(chosen) && has_vectors ? TREE_COLUMNS : TREE_ROWS;
    chosen->length = 0;
    chosen->fold = 1;
}

/* The leaves of a row, or the slots of all ragged rows. */
static int64_t shared_leaves(const job *work) {
    return work->problem.segmented ? tree_ragged_slots(work)
                                   : tree_leaves(work->shape.reduced.count);
}

/* Parts are whole subtrees of whole panels, for any leading length. */
static int64_t part_leaves(const job *work, int64_t parts) {
    return clamp(power_of_two_above(divide_up(shared_leaves(work), parts)), panel_leaves(work),
                 MOST_PART_LEAVES);
}

static void choose_ragged(const job *work, recipe *chosen) {
    tree_choose_ragged(chosen);
    define_fold(work, true, false, chosen);
    int64_t bytes = tree_ragged_slots(work) * LEAF_ELEMENTS * work->element_bytes;
    chosen->threads = clamp(bytes / THREAD_BYTES, 1, work->hardware->processors);
    chosen->sizes.parts = asked_or(work->asked.parts, cpu_wanted_blocks(work, chosen->threads));
}

static warp_status choose(const job *work, recipe *chosen) {
    WARP_TRY(tree_accept(work, chosen));
    constants *sizes = &chosen->sizes;
    sizes->line = asked_or(work->asked.line, choose_lanes(work));
    sizes->unroll = LEAF_ELEMENTS;
    chosen->streams = 1;
    if (work->problem.segmented) {
        choose_ragged(work, chosen);
    } else {
        choose_walk(work, chosen);
        WARP_TRY(cpu_choose_parts(work, cpu_useful_threads(work), chosen));
    }
    sizes->parts = divide_up(shared_leaves(work), part_leaves(work, sizes->parts));
    chosen->split = sizes->parts > 1;
    chosen->prefetches = input_bytes(work) > CACHED_BYTES &&
                         (walks_columns(chosen) || is_narrow(&work->shape, sizes->line) ||
                          innermost(&work->shape.reduced)->stride == 1);
    return WARP_OK;
}

static int64_t elements_ahead(const job *work, const recipe *chosen, const layout *shape) {
    if (!walks_columns(chosen) && !is_narrow(shape, chosen->sizes.line))
        return ROW_PREFETCH_BYTES / work->element_bytes;
    int64_t panel = LEAF_ELEMENTS * panel_leaves(work) * innermost(&shape->reduced)->stride;
    if (llabs(panel) * work->element_bytes <= PREFETCHED_PANEL_BYTES)
        return panel;
    return COLUMN_PREFETCH_BYTES / work->element_bytes;
}

/* The states of one stack, or of those of all the rows in an item. */
static int64_t stack_states(const recipe *chosen, int64_t leaves) {
    return (__builtin_ctzll((uint64_t)leaves) + 1) *
           (walks_columns(chosen) ? 1 : chosen->sizes.line);
}

static void arrange_items(const job *work, const recipe *chosen, const layout *shape,
                          int64_t leaves, schedule *planned) {
    tree_params *tree = &planned->params[0].tree;
    tree->part_nodes = divisor_of(leaves);
    tree->row_nodes = tree_leaves(shape->reduced.count);
    recipe fitted = *chosen; /* to the leading length */
    fitted.sizes.parts = divide_up(tree->row_nodes, leaves);
    cpu_arrange(work, &fitted, shape, stack_states(chosen, leaves), planned);
}

static void arrange_ragged(const job *work, const recipe *chosen, int64_t leaves,
                           schedule *planned) {
    reduce_params *params = &planned->params[0];
    int64_t lanes = chosen->sizes.line;
    tree_arrange_ragged(work, leaves, lanes, planned);
    params->workspace_pitch = stack_states(chosen, leaves) + divide_up(FALSE_SHARING_BYTES, lanes);
    planned->workspace_bytes =
        chosen->threads * params->workspace_pitch * work->state_capacity_bytes * lanes;
    planned->launches[0] = (warp_launch_shape){.blocks = (uint32_t)params->item_count,
                                               .threads = (uint32_t)chosen->threads};
    planned->launches[1] =
        (warp_launch_shape){.blocks = (uint32_t)params->item_count, .threads = 1};
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    int64_t leaves = part_leaves(work, chosen->sizes.parts);
    if (work->problem.segmented)
        arrange_ragged(work, chosen, leaves, planned);
    else
        arrange_items(work, chosen, shape, leaves, planned);
    if (chosen->prefetches && chosen->length)
        cpu_aim_prefetches(work, chosen, shape, &planned->params[0]);
    else
        planned->params[0].ahead = elements_ahead(work, chosen, shape);
    planned->params[1] = planned->params[0];
}

const strategy simd_tree_strategy = {
    .info = {"simd_tree", "one fixed order, for the same bits on every backend", false},
    .offers = {.line = 1, .parts = 1},
    .meets = DEMAND_FIXED_ORDER | DEMAND_SEGMENTS,
    .choose = choose,
    .arrange = arrange,
};
