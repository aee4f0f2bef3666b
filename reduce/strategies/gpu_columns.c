/* Plans kernels/gpu/columns.h, where `group` is the number of threads across a tile. */
#include "gpu.h"

enum { MOST_FOLDED_COLUMNS = 1 << 30 }; /* their numbers have 32 bits */

/* Whether rows end inside a line, or start inside one. */
static bool is_ragged(const layout *shape, const recipe *chosen) {
    const axis *across = innermost(&shape->kept);
    int64_t line = chosen->sizes.line;
    return chosen->fold == 1 &&
           (across->granule % line || layout_stride_alignment(shape, across, line) < line);
}

/* How many rows to lay side by side, so that they make whole lines; 1 if that does not pay. */
static int64_t choose_fold(const job *work, int64_t line) {
    const layout *shape = &work->shape;
    int64_t width = innermost(&shape->kept)->length, rows = shape->reduced.count;
    int64_t fold = line / shared_factor(width, line);
    if (fold == 1 || !layout_has_dense_columns(shape) ||
        shape->kept.count > MOST_FOLDED_COLUMNS / fold)
        return 1;
    if (width * fold / line <= NARROW_FOLDED_LINES)
        return rows >= FOLDED_ROWS_THAT_PAY * fold ? fold : 1;
    fold *= line * work->element_bytes < SECTOR_BYTES ? 2 : 1; /* so that tiles share no sector */
    return shape->kept.rank == 1 && width <= MAX_PARTIALS / fold &&
                   rows >= WIDE_FOLDED_ROWS_THAT_PAY * fold
               ? fold
               : 1;
}

/* Sets the line and the fold. Rows that are neither whole lines nor folded are ragged. */
static warp_status choose_line(const job *work, recipe *chosen) {
    const axis *across = innermost(&work->shape.kept);
    int64_t line = smaller(LINE_BYTES / work->element_bytes,
                           power_of_two_below(COLUMN_LINE_STATE_BYTES / work->state_bytes));
    line = asked_or(work->asked.line, line);
    chosen->fold = choose_fold(work, line);
    int64_t widest = across->stride == 1 ? power_of_two_below(across->granule * chosen->fold) : 1;
    if (work->asked.line > widest)
        return decline("needs at least a line of contiguous columns");
    chosen->sizes.line = smaller(line, widest);
    return WARP_OK;
}

static int64_t lines_in_row(const layout *shape, const recipe *chosen) {
    return divide_up(innermost(&shape->kept)->length * chosen->fold, chosen->sizes.line);
}

/* A slab is the columns of one run of the innermost kept axis. */
static int64_t slab_count(const layout *shape) {
    return shape->kept.count / innermost(&shape->kept)->length;
}

static int64_t lines_across(const layout *shape, const recipe *chosen) {
    return slab_count(shape) * lines_in_row(shape, chosen);
}

/* Where slabs are narrow, a tile of several would scatter each load of a warp. */
static bool takes_slabs_singly(const job *work, const recipe *chosen) {
    int64_t row_bytes = innermost(&work->shape.kept)->length * work->element_bytes;
    if (chosen->fold > 1)
        return lines_in_row(&work->shape, chosen) <= NARROW_FOLDED_LINES;
    return layout_has_dense_columns(&work->shape) && row_bytes < NARROW_ROW_BYTES &&
           work->shape.reduced.count >= LEAST_SLAB_BYTES / row_bytes;
}

static int64_t wanted_block(const job *work, const recipe *chosen, int64_t rows) {
    const constants *sizes = &chosen->sizes;
    int64_t block = power_of_two_below(COLUMN_TABLE_BYTES / (sizes->line * work->state_bytes));
    block = smaller(block, DEFAULT_BLOCK);
    if (!takes_slabs_singly(work, chosen))
        return block;
    int64_t lines = lines_in_row(&work->shape, chosen);
    int64_t threads = lines * smaller(rows / sizes->unroll, block * SLAB_ROUNDS);
    /* With slabs to spare, fewer threads on each have less to merge. */
    if (slab_count(&work->shape) > gpu_resident_threads(work) / block)
        threads /= SLAB_ROUNDS;
    return clamp(power_of_two_below(threads), smaller(power_of_two_above(lines), block), block);
}

/* The widest tile that still gives the device enough threads. */
static int64_t threads_across(const job *work, const recipe *chosen, int64_t rows) {
    const constants *sizes = &chosen->sizes;
    int64_t lines = lines_across(&work->shape, chosen);
    int64_t row_lines = lines_in_row(&work->shape, chosen);
    if (row_lines <= sizes->block && (chosen->fold > 1 || takes_slabs_singly(work, chosen)))
        return row_lines;
    int64_t narrowest =
        smaller(SEGMENT_BYTES / (sizes->line * work->element_bytes), work->hardware->warp_lanes);
    int64_t across = sizes->block;
    for (int64_t depth = 1; across > narrowest && lines * depth < 2 * gpu_resident_threads(work) &&
                            rows / depth >= 2 * sizes->unroll;
         depth *= 2)
        across /= 2;
    /* A tile that ended inside a narrow row would share its sectors with the next. */
    return row_lines <= across ? smaller(across / row_lines * row_lines, lines) : across;
}

/* A tile that holds a whole folded row unfolds it; otherwise the second launch does. */
static int64_t folds_left(const layout *shape, const recipe *chosen) {
    return chosen->sizes.group == lines_in_row(shape, chosen) ? 1 : chosen->fold;
}

/* Where each thread has whole columns, few rows become a constant, and narrow results are stored
 * with no help from the block. */
static void choose_shortcuts(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    constants *sizes = &chosen->sizes;
    if (chosen->split || chosen->fold > 1 || 2 * sizes->group <= sizes->block)
        return;
    if (shape->reduced.count <= FEW_ROWS && !axes_vary(&shape->reduced) && !work->asked.unroll &&
        sizes->line * work->element_bytes <= LINE_BYTES)
        chosen->length = shape->reduced.count;
    chosen->direct = !(is_ragged(shape, chosen) && shape->kept.rank > 1) &&
                     innermost(&shape->kept)->output_stride == 1 &&
                     sizes->line * work->result_bytes <= LINE_BYTES;
    if (chosen->direct)
        sizes->group = sizes->block;
}

static warp_status choose(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    constants *sizes = &chosen->sizes;
    if (shape->kept.count == 1)
        return decline("needs more than one output");
    WARP_TRY(choose_line(work, chosen));
    int64_t rows = shape->reduced.count / chosen->fold;
    sizes->unroll = asked_or(work->asked.unroll,
                             smaller(gpu_unroll(work, sizes->line), power_of_two_below(rows)));
    WARP_TRY(gpu_check_loads(work, chosen));
    WARP_TRY(gpu_choose_block(work, wanted_block(work, chosen, rows),
                              (sizes->line + 1) * work->state_capacity_bytes, chosen));
    sizes->group = asked_or(work->asked.group, threads_across(work, chosen, rows));
    if (sizes->group > sizes->block)
        return decline("needs a group no larger than the block");

    int64_t round_rows = sizes->block / sizes->group * sizes->unroll;
    int64_t rounds = larger(divide_up(rows, round_rows), 1);
    int64_t tiles = divide_up(lines_across(shape, chosen), sizes->group);
    bool small = rows <= ONE_BLOCK_BYTES / (sizes->group * sizes->line * work->element_bytes);
    int64_t parts = small ? 1 : gpu_wanted_parts(work, chosen, tiles, rounds);
    int64_t most_partials =
        smaller(MAX_PARTIALS / shape->kept.count, MAX_PARTIALS_FOR_EACH_THREAD * sizes->block);
    parts = clamp(most_partials / folds_left(shape, chosen), 1, parts);
    sizes->parts = asked_or(work->asked.parts, parts);
    chosen->levels = job_levels(work, divide_up(rounds, sizes->parts));

    int64_t partials = sizes->parts * folds_left(shape, chosen);
    chosen->split = partials > 1;
    recipe_define(chosen, "RAGGED", is_ragged(shape, chosen));
    choose_shortcuts(work, chosen);
    return chosen->split ? gpu_check_partials(work, chosen, partials) : WARP_OK;
}

static bool slabs_are_aligned(const layout *shape, int64_t line) {
    for (const axis *outer = shape->kept.at; outer < innermost(&shape->kept); outer++)
        if (outer->stride % line)
            return false;
    return true;
}

static void find_inner_lines(const job *work, const layout *shape, int64_t line,
                             reduce_params *params) {
    int64_t margin = LINE_BYTES / work->element_bytes;
    reach input = layout_reach(shape);
    params->inner_start = input.lowest + margin;
    params->inner_count = (uint64_t)larger(input.highest - line - margin - params->inner_start, 0);
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    const constants *sizes = &chosen->sizes;
    reduce_params *params = &planned->params[0];
    params->span_lines = divisor_of(lines_in_row(shape, chosen));
    params->line_count = lines_across(shape, chosen);
    find_inner_lines(work, shape, sizes->line, params);
    params->item_count = divide_up(params->line_count, sizes->group);
    params->row_tiles = divisor_of(params->item_count);
    params->tile_lines = divisor_of(sizes->group);
    params->parts = divisor_of(sizes->parts);
    schedule_columns(shape, chosen->fold, params);
    if (chosen->split)
        gpu_arrange_partials(work, chosen, sizes->parts * folds_left(shape, chosen), planned);
    /* Small blocks would finish faster than new ones start, so they stay for several items. */
    int64_t blocks = params->item_count * sizes->parts;
    if (sizes->block < DEFAULT_BLOCK / 2)
        blocks = smaller(blocks, BALANCING_WAVES * asked_or(work->resident_blocks, blocks));
    planned->launches[0] = gpu_launch(work, blocks, sizes->block, 1);
    planned->alignment_bytes = smaller(sizes->line * work->element_bytes, LINE_BYTES);
    planned->params[1] = *params;
    planned->params[1].aligned = slabs_are_aligned(shape, sizes->line);
}

const strategy columns_strategy = {
    .info = {"columns", "a block takes a tile of neighbouring outputs", true},
    .offers = {.block = 1, .line = 1, .unroll = 1, .group = 1, .parts = 1},
    .choose = choose,
    .arrange = arrange,
};
