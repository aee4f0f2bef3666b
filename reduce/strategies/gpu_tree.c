/* Plans kernels/gpu/tree.h. A thread takes `unroll` turns at a table, with 16 loads in each.
 * `group` threads share a part of a row, or lie across a tile of columns. */
#include "any_tree.h"
#include "gpu.h"

enum {
    WIDEST_LINE = 4,            /* elements; each has a state of its own in registers */
    NODES_THAT_HIDE_A_TAIL = 8, /* a row's last node may need a load for each element */
    HEAVY_STATE_BYTES = 20, /* as var's; 16 whole lines beside it leave room for too few blocks */
    HEAVY_LINE_BYTES = 8,
    MOST_TURNS = 4,
    TURN_WAVES = 16, /* blocks for each multiprocessor, before any takes another turn */
    TABLE_BYTES = 24 * 1024,
    MOST_ITEMS = 1 << 30
};

/* Whether threads run across outputs, and not along a row. */
static bool runs_across(const job *work) {
    return layout_prefers_columns(&work->shape);
}

/* The widest line, up to `limit`, that starts aligned wherever it is loaded. */
static int64_t fitting_line(const job *work, int64_t limit) {
    const layout *shape = &work->shape;
    const axis *inner = innermost(runs_across(work) ? &shape->kept : &shape->reduced);
    if (inner->stride != 1)
        return 1;
    limit = layout_stride_alignment(shape, inner, limit);
    return runs_across(work) || shape->reduced.rank > 1 ? shared_factor(inner->granule, limit)
                                                        : limit;
}

static int64_t node_outputs(const job *work, const recipe *chosen) {
    return runs_across(work) ? chosen->sizes.line : 1;
}

static int64_t row_nodes(const job *work, const recipe *chosen, const layout *shape) {
    return divide_up(tree_leaves(shape->reduced.count), runs_across(work) ? 1 : chosen->sizes.line);
}

static int64_t thread_turns(const job *work, int64_t line) {
    return work->shape.kept.count * tree_leaves(work->shape.reduced.count) / line;
}

/* A narrower line takes fewer registers, a smaller table and tail, and more threads. */
static bool line_is_too_wide(const job *work, int64_t line) {
    int64_t length = work->shape.reduced.count, nodes = tree_leaves(length) / line;
    if (work->state_bytes >= HEAVY_STATE_BYTES && line * work->element_bytes > HEAVY_LINE_BYTES)
        return true;
    if (runs_across(work) && line * work->state_bytes > TABLE_BYTES / DEFAULT_BLOCK)
        return true;
    if (!runs_across(work) && length % (LEAF_ELEMENTS * line) && nodes < NODES_THAT_HIDE_A_TAIL)
        return true;
    bool just_fills_a_block =
        !runs_across(work) && nodes > DEFAULT_BLOCK / 2 && nodes <= DEFAULT_BLOCK;
    return !just_fills_a_block &&
           thread_turns(work, line) < (int64_t)work->hardware->processors * DEFAULT_BLOCK;
}

static warp_status choose_line(const job *work, recipe *chosen) {
    int64_t widest = LINE_BYTES / work->element_bytes;
    int64_t line = fitting_line(
        work, work->shape.reduced.count < LEAF_ELEMENTS ? widest : smaller(widest, WIDEST_LINE));
    while (line > 1 && line_is_too_wide(work, line))
        line /= 2;
    line = asked_or(work->asked.line, line);
    if (fitting_line(work, smaller(line, widest)) < line)
        return decline("needs lines of at most %d bytes that are contiguous and aligned",
                       LINE_BYTES);
    chosen->sizes.line = line;
    return WARP_OK;
}

/* For each thread and table, where all threads take `all_turns` together. */
static int64_t choose_turns(const job *work, int64_t all_turns, int64_t turn_bytes) {
    int64_t turns = smaller(all_turns / DEFAULT_BLOCK / TURN_WAVES / work->hardware->processors,
                            TABLE_BYTES / DEFAULT_BLOCK / turn_bytes);
    return asked_or(work->asked.unroll, power_of_two_below(smaller(turns, MOST_TURNS)));
}

static warp_status choose_table(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    int64_t turn_bytes = node_outputs(work, chosen) * work->state_capacity_bytes;
    sizes->unroll = choose_turns(work, thread_turns(work, sizes->line), turn_bytes);
    /* A quarter more holds the table's gaps, and a flag. */
    int64_t thread_bytes = sizes->unroll * turn_bytes;
    return gpu_choose_block(work, DEFAULT_BLOCK, thread_bytes + divide_up(thread_bytes, 4), chosen);
}

/* Whole segments across a tile, and more where the columns are too short to fill the table. */
static int64_t threads_across(const job *work, const recipe *chosen) {
    const constants *sizes = &chosen->sizes;
    int64_t cells = sizes->block * sizes->unroll, lines = work->shape.kept.count / sizes->line;
    int64_t segment =
        smaller(SEGMENT_BYTES / (sizes->line * work->element_bytes), work->hardware->warp_lanes);
    int64_t filling = cells / row_nodes(work, chosen, &work->shape) / segment * segment;
    return smaller(lines < 2 * segment ? lines : smaller(larger(segment, filling), lines), cells);
}

/* The tile and its parts, which stay the same for every leading length. */
static tree_params shape_of_tile(const job *work, const recipe *chosen) {
    const constants *sizes = &chosen->sizes;
    int64_t cells = sizes->block * sizes->unroll, nodes = row_nodes(work, chosen, &work->shape);
    int64_t room = runs_across(work) ? cells / sizes->group : sizes->group;
    int64_t part_nodes = nodes <= room ? nodes : power_of_two_below(room);
    int64_t threads =
        runs_across(work) ? sizes->group : smaller(cells / part_nodes, work->shape.kept.count);
    return (tree_params){.part_nodes = divisor_of(part_nodes),
                         .across = divisor_of(threads * node_outputs(work, chosen)),
                         .fan_in = divisor_of(TABLE_RADIX * power_of_two_below(cells / threads))};
}

static void arrange_tiles(const job *work, const recipe *chosen, const layout *shape,
                          schedule *planned) {
    reduce_params *params = &planned->params[0];
    tree_params *tree = &params->tree;
    *tree = shape_of_tile(work, chosen);
    tree->row_nodes = row_nodes(work, chosen, shape);
    params->item_count = divide_up(shape->kept.count, tree->across.value);
    params->row_tiles = divisor_of(params->item_count);
    params->parts = divisor_of(divide_up(tree->row_nodes, tree->part_nodes.value));
    for (int64_t parts = params->parts.value; parts > 1;) {
        tree->tile_states += parts * tree->across.value;
        parts = divide_up(parts, tree->fan_in.value);
        tree->tile_counters += parts;
    }
    planned->counter_count = params->item_count * tree->tile_counters;
    planned->partial_bytes = params->item_count * tree->tile_states * work->state_capacity_bytes;
    planned->launches[0] =
        gpu_launch(work, params->item_count * params->parts.value, chosen->sizes.block, 1);
    planned->alignment_bytes = chosen->sizes.line * work->element_bytes;
    planned->params[1] = *params;
    planned->params[1].aligned = true;
}

static bool choose_short_rows(const job *work, recipe *chosen) {
    recipe staged = *chosen;
    staged.walk = short_rows_strategy.info.name;
    if (work->asked.group || short_rows_strategy.choose(work, &staged) != WARP_OK)
        return false;
    *chosen = staged;
    return true;
}

static warp_status choose_tiles(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    constants *sizes = &chosen->sizes;
    WARP_TRY(choose_line(work, chosen));
    WARP_TRY(choose_table(work, chosen));
    int64_t cells = sizes->block * sizes->unroll;
    sizes->group =
        asked_or(work->asked.group, runs_across(work) ? threads_across(work, chosen) : cells);
    if (sizes->group > cells)
        return decline("needs a group no larger than block times unroll");
    tree_params tile = shape_of_tile(work, chosen);
    if (divide_up(shape->kept.count, tile.across.value) >
        MOST_ITEMS / divide_up(row_nodes(work, chosen, shape), tile.part_nodes.value))
        return decline("shares out at most %d parts of tiles", MOST_ITEMS);
    /* Short columns then need no registers for the loads of a whole leaf. */
    if (runs_across(work) && shape->reduced.count < LEAF_ELEMENTS && shape->reduced.rank == 1 &&
        !innermost(&shape->reduced)->varies)
        chosen->length = shape->reduced.count;
    recipe_define(chosen, "ACROSS", runs_across(work));
    return WARP_OK;
}

static warp_status choose_ragged(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    if (work->asked.line > 1 || work->asked.group)
        return decline("takes only block and unroll for ragged rows");
    tree_choose_ragged(chosen);
    recipe_define(chosen, "ACROSS", false);
    /* A window has two slots for each turn, each with four bytes beside its state. */
    int64_t turn_bytes = 2 * (work->state_capacity_bytes + 4);
    sizes->line = 1;
    sizes->unroll = choose_turns(work, tree_ragged_slots(work), turn_bytes);
    return gpu_choose_block(work, DEFAULT_BLOCK, sizes->unroll * turn_bytes, chosen);
}

static void arrange_ragged(const job *work, const recipe *chosen, schedule *planned) {
    int64_t block = chosen->sizes.block;
    tree_arrange_ragged(work, block * chosen->sizes.unroll, 1, planned);
    planned->launches[0] = gpu_launch(work, planned->params[0].item_count, block, 1);
    planned->launches[1] = planned->launches[0];
}

static warp_status choose(const job *work, recipe *chosen) {
    WARP_TRY(tree_accept(work, chosen));
    if (work->problem.segmented)
        return choose_ragged(work, chosen);
    return choose_short_rows(work, chosen) ? WARP_OK : choose_tiles(work, chosen);
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    if (work->problem.segmented)
        arrange_ragged(work, chosen, planned);
    else if (chosen->walk == short_rows_strategy.info.name)
        short_rows_strategy.arrange(work, chosen, shape, planned);
    else
        arrange_tiles(work, chosen, shape, planned);
}

const strategy tree_strategy = {
    .info = {"tree", "one fixed order, for the same bits on every backend", true},
    .offers = {.block = 1, .line = 1, .unroll = 1, .group = 1},
    .meets = DEMAND_FIXED_ORDER | DEMAND_SEGMENTS,
    .choose = choose,
    .arrange = arrange,
};
