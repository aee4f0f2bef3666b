/* Plans the cpu walks that follow kernels/tree/order.h. */
#include "any_tree.h"
#include "cpu.h"

#include <stdlib.h>

enum {
    MOST_LANES = PANEL_BYTES / 8, /* so that they fit across a panel of any type */
    ROW_PREFETCH_BYTES = 1536,
    COLUMN_PREFETCH_BYTES = 512, /* along each of a leaf's 16 rows */
    PREFETCHED_PANEL_BYTES =
        64 * 1024 /* up to here, the next panel of columns is asked for whole */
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

/* The short walks serve as they are, where they hold whole rows in registers. */
static void choose_walk(const job *work, recipe *chosen) {
    cpu_choose_walk(work, chosen);
    if (chosen->length && chosen->length == work->shape.reduced.count)
        return;
    bool narrow = is_narrow(&work->shape, chosen->sizes.line);
    bool along = !narrow && (chosen->walk == ROWS || chosen->walk == SHORT_ROWS ||
                             work->shape.kept.count < chosen->sizes.line / 2);
    bool has_vectors = innermost(&work->shape.kept)->granule >= chosen->sizes.line;
    recipe_define(chosen, "NARROW", narrow);
    recipe_define(chosen, "ALONG", along);
    recipe_define(chosen, "STREAM_BYTES", LONG_STREAM_BYTES);
    chosen->streams = STREAMS;
    chosen->walk = walks_columns(chosen) && has_vectors ? TREE_COLUMNS : TREE_ROWS;
    chosen->length = 0;
    chosen->fold = 1;
}

/* Whole subtrees of whole panels, for any leading length. */
static int64_t part_leaves(const job *work, int64_t parts) {
    int64_t leaves = tree_leaves(work->shape.reduced.count);
    return larger(power_of_two_above(divide_up(leaves, parts)), panel_leaves(work));
}

static warp_status choose(const job *work, recipe *chosen) {
    WARP_TRY(tree_accept(work, chosen));
    chosen->sizes.line = asked_or(work->asked.line, choose_lanes(work));
    chosen->sizes.unroll = LEAF_ELEMENTS;
    chosen->streams = 1;
    choose_walk(work, chosen);
    WARP_TRY(cpu_choose_parts(work, cpu_useful_threads(work), chosen));
    chosen->sizes.parts =
        divide_up(tree_leaves(work->shape.reduced.count), part_leaves(work, chosen->sizes.parts));
    chosen->split = chosen->sizes.parts > 1;
    chosen->prefetches = input_bytes(work) > CACHED_BYTES &&
                         (walks_columns(chosen) || is_narrow(&work->shape, chosen->sizes.line) ||
                          innermost(&work->shape.reduced)->stride == 1);
    return WARP_OK;
}

static int64_t elements_ahead(const job *work, const recipe *chosen, const layout *shape) {
    if (chosen->walk == TREE_ROWS && !is_narrow(shape, chosen->sizes.line))
        return ROW_PREFETCH_BYTES / work->element_bytes;
    int64_t panel = LEAF_ELEMENTS * panel_leaves(work) * innermost(&shape->reduced)->stride;
    if (llabs(panel) * work->element_bytes <= PREFETCHED_PANEL_BYTES)
        return panel;
    return COLUMN_PREFETCH_BYTES / work->element_bytes;
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    reduce_params *params = &planned->params[0];
    int64_t leaves = part_leaves(work, chosen->sizes.parts);
    params->tree.part_nodes = divisor_of(leaves);
    params->tree.row_nodes = tree_leaves(shape->reduced.count);
    recipe fitted = *chosen; /* to the leading length */
    fitted.sizes.parts = divide_up(params->tree.row_nodes, leaves);
    int64_t stack_depth = __builtin_ctzll((uint64_t)leaves) + 1;
    cpu_arrange(work, &fitted, shape,
                stack_depth * (chosen->walk == TREE_ROWS ? chosen->sizes.line : 1), planned);
    if (chosen->prefetches && chosen->length)
        cpu_aim_prefetches(work, chosen, shape, params);
    else
        params->ahead = elements_ahead(work, chosen, shape);
    planned->params[1] = *params;
}

const strategy simd_tree_strategy = {
    .info = {"simd_tree", "one fixed order, for the same bits on every backend", false},
    .offers = {.line = 1, .parts = 1},
    .meets = DEMAND_FIXED_ORDER,
    .choose = choose,
    .arrange = arrange,
};
