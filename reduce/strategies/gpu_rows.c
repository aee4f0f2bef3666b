/* The GPU strategies that walk rows. They share the thread step, and differ in who joins the
 * threads' states: nobody, a warp, a block, a cluster or the grid. */
#include "gpu.h"

/* A span shorter than this many lines is mostly edges, unless it is whole, aligned lines. */
enum { LINES_THAT_OUTWEIGH_EDGES = 8, LINES_FOR_A_BUSY_THREAD = 16 };

static int64_t widest_line(const job *work) {
    const axis *span = innermost(&work->shape.reduced);
    if (span->stride != 1)
        return 1;
    int64_t line = LINE_BYTES / work->element_bytes;
    int64_t exact = shared_factor(span->length, layout_stride_alignment(&work->shape, span, line));
    return larger(exact,
                  smaller(line, power_of_two_below(span->length / LINES_THAT_OUTWEIGH_EDGES)));
}

int64_t rows_choose_loads(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    sizes->line = asked_or(work->asked.line, widest_line(work));
    int64_t lines = work->shape.reduced.count / sizes->line;
    /* Leave work for two threads, if they would then read whole sectors together. */
    const axis *span = innermost(&work->shape.reduced);
    int64_t share = span->stride == 1 && span->length > sizes->line ? lines / 2 : lines;
    sizes->unroll = asked_or(work->asked.unroll,
                             smaller(gpu_unroll(work, sizes->line), power_of_two_below(share)));
    return lines;
}

/* Cuts each span into whole lines and edges. Unaligned, it may lose lines to its head. */
static void cut_spans(const layout *shape, const recipe *chosen, bool aligned,
                      reduce_params *params) {
    int64_t line = chosen->sizes.line, longest_head = line * chosen->aligned_lines - 1;
    int64_t length = innermost(&shape->reduced)->length;
    int64_t spans = length ? shape->reduced.count / length : 0;
    int64_t lines = (aligned ? length : larger(length - longest_head, 0)) / line;
    params->span_lines = divisor_of(lines);
    params->span_edges = divisor_of(length - lines * line);
    params->line_count = spans * lines;
    params->edge_count = spans * (length - lines * line);
}

/* The last step of every choice, once the group and the parts are known. */
static warp_status finish_choice(const job *work, recipe *chosen) {
    const constants *sizes = &chosen->sizes;
    if (sizes->line > 1 && innermost(&work->shape.reduced)->stride != 1)
        return decline("loads lines only along a contiguous reduced axis");
    chosen->row_threads = sizes->group;
    /* In a long span, a longer head pays: no warp's load then straddles an extra sector. */
    if (sizes->line * work->element_bytes == LINE_BYTES &&
        innermost(&work->shape.reduced)->length * work->element_bytes >= SECTOR_ALIGNED_SPAN_BYTES)
        chosen->aligned_lines = SECTOR_BYTES / LINE_BYTES;
    reduce_params unaligned;
    cut_spans(&work->shape, chosen, false, &unaligned);
    int64_t threads = sizes->group * sizes->parts;
    int64_t lines = work->shape.reduced.count / sizes->line;
    chosen->levels = job_levels(work, larger(divide_up(lines, threads * sizes->unroll),
                                             divide_up(unaligned.edge_count, threads)));
    return gpu_check_loads(work, chosen);
}

static warp_status choose_thread(const job *work, recipe *chosen) {
    rows_choose_loads(work, chosen);
    chosen->sizes.group = chosen->sizes.parts = 1;
    WARP_TRY(gpu_choose_block(work, DEFAULT_BLOCK, 0, chosen));
    return finish_choice(work, chosen);
}

static warp_status choose_warp(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    int64_t lanes = work->hardware->warp_lanes;
    int64_t lines = rows_choose_loads(work, chosen);
    int64_t group = smaller(power_of_two_below(lines / sizes->unroll), lanes);
    /* Fewer lanes for each row means fewer shuffles, while there are rows to fill the device. */
    while (group * sizes->line * work->element_bytes > SEGMENT_BYTES &&
           lines / group < LINES_FOR_A_BUSY_THREAD &&
           work->shape.kept.count >= 2 * gpu_resident_threads(work) / group)
        group /= 2;
    sizes->group = asked_or(work->asked.group, group);
    sizes->parts = 1;
    if (sizes->group > lanes)
        return decline("needs a group of at most the warp's %d lanes", (int)lanes);
    WARP_TRY(gpu_choose_block(work, DEFAULT_BLOCK, 0, chosen));
    return finish_choice(work, chosen);
}

/* Sizes a block that shares a row, and gives the rounds of loads that the row would take it. */
static warp_status choose_team(const job *work, int64_t most_threads, int64_t thread_shared_bytes,
                               recipe *chosen, int64_t *rounds) {
    if (work->shape.reduced.count == 1 &&
        work->shape.kept.count > gpu_resident_threads(work) / DEFAULT_BLOCK)
        return decline("has nothing for a block to share: each of the many outputs is one element");
    constants *sizes = &chosen->sizes;
    int64_t lines = rows_choose_loads(work, chosen);
    int64_t wanted = smaller(power_of_two_below(lines / sizes->unroll), most_threads);
    WARP_TRY(gpu_choose_block(work, wanted, thread_shared_bytes, chosen));
    sizes->group = sizes->block;
    sizes->parts = 1;
    *rounds = larger(divide_up(lines, sizes->block * sizes->unroll), 1);
    return WARP_OK;
}

static warp_status choose_one_block(const job *work, int64_t thread_shared_bytes, recipe *chosen) {
    bool few_rows = work->shape.kept.count < 2 * (int64_t)work->hardware->processors;
    int64_t rounds = 0;
    WARP_TRY(choose_team(work, few_rows ? 2 * DEFAULT_BLOCK : DEFAULT_BLOCK, thread_shared_bytes,
                         chosen, &rounds));
    return finish_choice(work, chosen);
}

static warp_status choose_block(const job *work, recipe *chosen) {
    return choose_one_block(work, 0, chosen);
}

static warp_status choose_tree(const job *work, recipe *chosen) {
    return choose_one_block(work, work->state_capacity_bytes, chosen);
}

static warp_status choose_grid(const job *work, recipe *chosen) {
    int64_t rounds = 0;
    WARP_TRY(choose_team(work, DEFAULT_BLOCK, 0, chosen, &rounds));
    chosen->sizes.parts =
        asked_or(work->asked.parts, gpu_wanted_parts(work, chosen, work->shape.kept.count, rounds));
    WARP_TRY(gpu_check_partials(work, chosen, chosen->sizes.parts));
    return finish_choice(work, chosen);
}

static warp_status choose_two_pass(const job *work, recipe *chosen) {
    chosen->split = true;
    return choose_grid(work, chosen);
}

static warp_status choose_atomic(const job *work, recipe *chosen) {
    if (!work->additive)
        return decline("needs ops that merge by adding 32 or 64 bits: sum, sumsq, l1, mean and "
                       "count_nonzero");
    return choose_grid(work, chosen);
}

static warp_status choose_cluster(const job *work, recipe *chosen) {
    if (!warp_device_supports(work->device, WARP_FEATURE_CLUSTERS))
        return decline("needs thread block clusters, which came with sm_90");
    int64_t rounds = 0;
    WARP_TRY(choose_team(work, 2 * (int64_t)DEFAULT_BLOCK, 0, chosen, &rounds));
    int64_t parts = asked_or(work->asked.parts, clamp(power_of_two_above(rounds), 2, MAX_CLUSTER));
    if (parts > MAX_CLUSTER || parts != power_of_two_below(parts))
        return decline("needs parts to be a power of two up to %d", MAX_CLUSTER);
    if (parts > work->hardware->max_grid_blocks)
        return decline("needs a grid that holds a whole cluster");
    chosen->cluster = chosen->sizes.parts = parts;
    return finish_choice(work, chosen);
}

static void arrange_rows(const job *work, const recipe *chosen, const layout *shape,
                         schedule *planned) {
    const constants *sizes = &chosen->sizes;
    int64_t blocks = divide_up(shape->kept.count, sizes->block / sizes->group) * sizes->parts;
    planned->launches[0] = gpu_launch(work, blocks, sizes->block, larger(chosen->cluster, 1));
    int64_t boundary = sizes->line * chosen->aligned_lines;
    planned->alignment_bytes = boundary * work->element_bytes;
    planned->params[0].parts = divisor_of(sizes->parts);
    planned->params[1] = planned->params[0];
    const axis *span = innermost(&shape->reduced);
    cut_spans(shape, chosen, false, &planned->params[0]);
    cut_spans(shape, chosen, layout_stride_alignment(shape, span, boundary) == boundary,
              &planned->params[1]);
}

static void arrange_partials(const job *work, const recipe *chosen, const layout *shape,
                             schedule *planned) {
    gpu_arrange_partials(work, chosen, chosen->sizes.parts, planned);
    planned->counter_count = chosen->split ? 0 : shape->kept.count;
    arrange_rows(work, chosen, shape, planned);
}

static void arrange_atomic(const job *work, const recipe *chosen, const layout *shape,
                           schedule *planned) {
    gpu_arrange_partials(work, chosen, 1, planned);
    planned->counter_count = shape->kept.count;
    arrange_rows(work, chosen, shape, planned);
}

#define LOADS .block = 1, .line = 1, .unroll = 1

const strategy serial_strategy = {
    .info = {"serial", "a thread for each output", true},
    .offers = {LOADS},
    .choose = choose_thread,
    .arrange = arrange_rows,
};
const strategy warp_down_strategy = {
    .info = {"warp_down", "part of a warp for each output, shuffling down", true},
    .offers = {LOADS, .group = 1},
    .choose = choose_warp,
    .arrange = arrange_rows,
};
const strategy warp_xor_strategy = {
    .info = {"warp_xor", "part of a warp for each output, in a butterfly", true},
    .offers = {LOADS, .group = 1},
    .choose = choose_warp,
    .arrange = arrange_rows,
};
const strategy shared_tree_strategy = {
    .info = {"shared_tree", "a block for each output, through shared memory alone", true},
    .offers = {LOADS},
    .choose = choose_tree,
    .arrange = arrange_rows,
};
const strategy warp_shared_strategy = {
    .info = {"warp_shared", "a block for each output: shuffles, then shared memory", true},
    .offers = {LOADS},
    .choose = choose_block,
    .arrange = arrange_rows,
};
const strategy two_pass_strategy = {
    .info = {"two_pass", "many blocks for each output, joined by a second launch", true},
    .offers = {LOADS, .parts = 1},
    .choose = choose_two_pass,
    .arrange = arrange_partials,
};
const strategy single_pass_strategy = {
    .info = {"single_pass", "many blocks for each output, joined by the last to finish", true},
    .offers = {LOADS, .parts = 1},
    .choose = choose_grid,
    .arrange = arrange_partials,
};
const strategy atomic_strategy = {
    .info = {"atomic", "many blocks for each output, joined by atomic additions", true},
    .offers = {LOADS, .parts = 1},
    .choose = choose_atomic,
    .arrange = arrange_atomic,
    .unordered = true,
};
const strategy cluster_strategy = {
    .info = {"cluster", "a cluster for each output, through distributed shared memory", true},
    .offers = {LOADS, .parts = 1},
    .choose = choose_cluster,
    .arrange = arrange_rows,
};
