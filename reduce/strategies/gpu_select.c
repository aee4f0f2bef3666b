/* Plans kernels/gpu/select.h, where `group` is the number of lanes that hold one list. */
#include "gpu.h"
#include "select.h"

#include <inttypes.h>

/* These follow from instruction counts on sm_90. */
enum {
    LANE_BYTES_IN_FLIGHT = 64,
    MAX_LANE_LOADS = 16,
    LEAST_ROW_LINES = 4, /* with fewer, most of an unaligned row would be cut lines */
    ROW_SLOTS = 2,       /* of a list, for each lane */
    COLUMN_SLOTS = 8,    /* more, since small groups let a warp read more columns together */
    MAX_SLOTS = 16,

    /* Of the resident threads, one in so many keep the memory busy; one in so many the ALUs. */
    STREAMING_SHARE = 2,
    SORTING_SHARE = 8,
    STREAMED_FOR_EACH_PLACE = 64, /* times k: with fewer elements, a list is mostly being sorted */
    LEAST_SHARED_TILES = 4,       /* for each group of a team, before a second block pays */

    LEAST_SEGMENT_GROUP = 4,
    LEAST_STRETCH = 4096,
    STRETCH_FOR_EACH_LANE = 1024, /* the longest that one group should keep its block waiting */
    WANTED_STRETCHES = 2048,

    STATES_ALIGNMENT = 16
};

static int64_t candidate_bytes(const job *work) {
    return work->element_bytes == 8 || work->index_bytes == 8 ? 16 : 8;
}

static bool reads_columns(const job *work) {
    return !work->problem.segmented && layout_prefers_columns(&work->shape);
}

static int64_t wanted_threads(const job *work) {
    return gpu_resident_threads(work) / STREAMING_SHARE;
}

static int64_t column_group(const job *work) {
    int64_t lanes = work->hardware->warp_lanes, columns = work->shape.kept.count;
    /* With few columns, lanes that share a list fill it sooner than lanes with one each. */
    int64_t abreast = columns >= wanted_threads(work) ? lanes : SECTOR_BYTES / work->element_bytes;
    abreast = smaller(abreast, power_of_two_above(columns));
    return larger(lanes / abreast, power_of_two_above(work->problem.k) / COLUMN_SLOTS);
}

static int64_t row_group(const job *work, int64_t lane_elements) {
    int64_t group = power_of_two_above(divide_up(select_row_length(work), lane_elements));
    group = larger(group, power_of_two_above(work->problem.k) / ROW_SLOTS);
    return larger(group, work->problem.segmented ? LEAST_SEGMENT_GROUP : 1);
}

/* Sets the line, the group and the unroll. */
static warp_status choose_tile(const job *work, constants *sizes) {
    const int64_t length = select_row_length(work), lanes = work->hardware->warp_lanes;
    const bool contiguous =
        work->shape.reduced.rank == 1 && innermost(&work->shape.reduced)->stride == 1;
    int64_t line =
        smaller(LINE_BYTES / work->element_bytes, power_of_two_below(length / LEAST_ROW_LINES));
    line = sizes->line = asked_or(work->asked.line, contiguous ? line : 1);
    if (line > 1 && !contiguous)
        return decline("loads lines only along one contiguous reduced axis");

    int64_t unroll = clamp(LANE_BYTES_IN_FLIGHT / (line * work->element_bytes), 1,
                           smaller(MAX_LANE_LOADS, MAX_TILE / line));
    unroll = asked_or(work->asked.unroll, unroll);
    int64_t group = reads_columns(work) ? column_group(work) : row_group(work, line * unroll);
    group = sizes->group = asked_or(work->asked.group, smaller(group, lanes));
    sizes->unroll = asked_or(work->asked.unroll,
                             smaller(unroll, power_of_two_above(divide_up(length, line * group))));
    if (line * sizes->unroll > MAX_TILE)
        return decline("holds at most %d elements for a lane; lower line or unroll", MAX_TILE);
    if (group > lanes || group * MAX_SLOTS < work->problem.k)
        return decline("needs a group of at least k / %d lanes, and at most the warp's %" PRId64,
                       MAX_SLOTS, lanes);
    return WARP_OK;
}

static int64_t tile_elements(const constants *sizes) {
    return sizes->group * sizes->unroll * sizes->line;
}

static int64_t row_tiles(const job *work, const constants *sizes) {
    return divide_up(work->shape.reduced.count, tile_elements(sizes));
}

/* Groups that should share each row. Each fills a list of its own, so more of them make more work.
 */
static int64_t wanted_groups(const job *work, const constants *sizes) {
    int64_t all_groups = gpu_resident_threads(work) / sizes->group / work->shape.kept.count;
    int64_t streaming = work->shape.reduced.count / (STREAMED_FOR_EACH_PLACE * work->problem.k);
    int64_t wanted = clamp(streaming, all_groups / SORTING_SHARE, all_groups / STREAMING_SHARE);
    return clamp(wanted, 1, row_tiles(work, sizes));
}

/* Columns keep a block wide while they can, but its team must be able to merge their parts. */
static int64_t team_of(const job *work, const constants *sizes) {
    if (work->problem.segmented)
        return 1;
    int64_t groups = sizes->block / sizes->group, wanted = wanted_groups(work, sizes);
    int64_t team = smaller(power_of_two_below(wanted), groups);
    if (!reads_columns(work))
        return team;
    int64_t width =
        smaller(SEGMENT_BYTES / work->element_bytes, power_of_two_above(work->shape.kept.count));
    while (team > 1 && groups / team < width && wanted / team <= team * sizes->group / 2)
        team /= 2;
    return team;
}

static int64_t item_count(const job *work, const constants *sizes, const layout *shape) {
    return divide_up(select_row_count(work, shape),
                     sizes->block / sizes->group / team_of(work, sizes));
}

static int64_t wanted_parts(const job *work, const constants *sizes) {
    int64_t team = team_of(work, sizes), team_tiles = row_tiles(work, sizes) / team;
    int64_t wave = asked_or(work->resident_blocks, wanted_threads(work) / sizes->block);
    if (team_tiles <= LEAST_SHARED_TILES)
        return 1;
    return clamp(wave / item_count(work, sizes, &work->shape), 1,
                 smaller(wanted_groups(work, sizes) / team,
                         MAX_PARTIALS_FOR_EACH_THREAD * team * sizes->group));
}

/* A stretch holds at least a tile for each group of a block. */
static int64_t stretch_of(const job *work, const constants *sizes) {
    int64_t stretch = clamp(power_of_two_below(work->shape.reduced.count / WANTED_STRETCHES),
                            LEAST_STRETCH, STRETCH_FOR_EACH_LANE * sizes->group);
    return larger(stretch, sizes->block / sizes->group * tile_elements(sizes));
}

static warp_status choose_segments(const job *work, recipe *chosen) {
    if (work->asked.parts > 1)
        return decline("gives each segment parts by its length");
    int64_t stretch = stretch_of(work, &chosen->sizes);
    chosen->sizes.parts = 1;
    chosen->kernels[1] = "select_long_rows";
    /* The longest chains are a group's over a stretch, and a thread's over the parts of all. */
    chosen->levels =
        job_levels(work, larger(2 * stretch / tile_elements(&chosen->sizes),
                                work->shape.reduced.count / stretch / chosen->sizes.block + 1));
    return WARP_OK;
}

static warp_status choose_parts(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    int64_t team = team_of(work, sizes);
    sizes->parts = asked_or(work->asked.parts, wanted_parts(work, sizes));
    chosen->split = sizes->parts > 1;
    if (chosen->split && work->shape.kept.count > MAX_PARTIALS / sizes->parts)
        return decline("keeps at most %d partial lists", MAX_PARTIALS);
    int64_t steps = divide_up(row_tiles(work, sizes) + 1, team * sizes->parts);
    int64_t merges = divide_up(sizes->parts, team * sizes->group);
    if (work->rounds && merges > MAX_PARTIALS_FOR_EACH_THREAD)
        return decline("merges at most %d parts for each thread that shares a row",
                       MAX_PARTIALS_FOR_EACH_THREAD);
    chosen->levels = job_levels(work, steps);
    return WARP_OK;
}

static warp_status choose(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    WARP_TRY(select_define_ops(work, chosen));
    WARP_TRY(choose_tile(work, sizes));
    int64_t slots = divide_up(work->problem.k, sizes->group);
    /* A queue, half a table of lists, and a table of states; one more word says who is last. */
    int64_t shared_bytes = candidate_bytes(work) * (2 + slots) / 2 +
                           divide_up(work->state_capacity_bytes, sizes->group) + 1;
    WARP_TRY(gpu_choose_block(work, DEFAULT_BLOCK, shared_bytes, chosen));
    chosen->row_threads = sizes->group;
    chosen->kernels[0] = "select_rows";
    recipe_define(chosen, "SLOTS", slots);
    recipe_define(chosen, "TEAM", team_of(work, sizes));
    return work->problem.segmented ? choose_segments(work, chosen) : choose_parts(work, chosen);
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    const constants *sizes = &chosen->sizes;
    reduce_params *params = &planned->params[0];
    select_params *own = &params->select;
    own->k = work->problem.k;
    params->item_count = item_count(work, sizes, shape);
    params->row_tiles = divisor_of(params->item_count);
    params->parts = divisor_of(sizes->parts);
    planned->launches[0] = gpu_launch(work, params->item_count * sizes->parts, sizes->block, 1);

    int64_t partials = chosen->split ? shape->kept.count * sizes->parts : 0;
    planned->counter_count = chosen->split ? params->item_count : 0;
    if (work->problem.segmented) {
        own->stretch_shift = __builtin_ctzll((uint64_t)stretch_of(work, sizes));
        own->stretch_count = shape->reduced.count >> own->stretch_shift;
        planned->counter_count = partials = own->stretch_count;
        planned->workspace_bytes = own->stretch_count * (int64_t)sizeof(int64_t);
        planned->launches[1] = gpu_launch(work, larger(own->stretch_count, 1), sizes->block, 1);
    }
    own->states_at = round_up(partials * own->k * candidate_bytes(work), STATES_ALIGNMENT);
    planned->partial_bytes = own->states_at + partials * work->state_capacity_bytes;
    planned->params[1] = *params;
}

const strategy select_strategy = {
    .info = {"select", "topk and argtopk: groups of lanes keep sorted lists in registers", true},
    .offers = {.block = 1, .line = 1, .unroll = 1, .group = 1, .parts = 1},
    .choose = choose,
    .arrange = arrange,
    .meets = DEMAND_SELECTION | DEMAND_SEGMENTS,
};
