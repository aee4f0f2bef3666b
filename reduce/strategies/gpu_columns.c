/* Plans kernels/gpu/columns.h, where `group` is the number of threads across a tile. */
#include "gpu.h"

enum { FOLDED_ROWS_THAT_PAY = 16 };

/* Sets the line and the fold that lets every line start aligned. */
static warp_status choose_line(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    const axis *across = innermost(&shape->kept);
    int64_t line = smaller(LINE_BYTES / work->element_bytes,
                           power_of_two_below(COLUMN_LINE_STATE_BYTES / work->state_bytes));
    line = asked_or(work->asked.line, line);
    int64_t fitting =
        across->stride == 1
            ? shared_factor(across->granule, layout_stride_alignment(shape, across, line))
            : 1;
    int64_t sector = larger(line, smaller(2 * line, SECTOR_BYTES / work->element_bytes));
    int64_t fold = sector / fitting; /* to whole sectors, so that tiles share none */
    chosen->fold = 1;
    if (fitting < line && shape->kept.rank == 1 && layout_has_dense_columns(shape) &&
        shape->kept.count <= MAX_PARTIALS / fold &&
        shape->reduced.count >= FOLDED_ROWS_THAT_PAY * fold)
        chosen->fold = fold;
    else if (fitting < line && work->asked.line)
        return decline("needs columns that are contiguous, and whole lines in every row");
    else
        line = fitting;
    chosen->sizes.line = line;
    return WARP_OK;
}

static int64_t lines_across(const layout *shape, const recipe *chosen) {
    return shape->kept.count * chosen->fold / chosen->sizes.line;
}

/* The widest tile that still gives the device enough threads. */
static int64_t threads_across(const job *work, const recipe *chosen, int64_t rows) {
    const constants *sizes = &chosen->sizes;
    int64_t lines = lines_across(&work->shape, chosen);
    if (chosen->fold > 1 && lines <= sizes->block)
        return lines;
    int64_t narrowest =
        smaller(SEGMENT_BYTES / (sizes->line * work->element_bytes), work->hardware->warp_lanes);
    int64_t across = sizes->block;
    for (int64_t depth = 1; across > narrowest && lines * depth < 2 * gpu_resident_threads(work) &&
                            rows / depth >= 2 * sizes->unroll;
         depth *= 2)
        across /= 2;
    /* A tile that ended inside a narrow row would share its sectors with the next. */
    int64_t row_lines = innermost(&work->shape.kept)->length * chosen->fold / sizes->line;
    return row_lines <= across ? smaller(across / row_lines * row_lines, lines) : across;
}

/* A tile that holds a whole folded row unfolds it; otherwise the second launch does. */
static int64_t folds_left(const layout *shape, const recipe *chosen) {
    return chosen->sizes.group == lines_across(shape, chosen) ? 1 : chosen->fold;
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
    int64_t block = power_of_two_below(COLUMN_TABLE_BYTES / (sizes->line * work->state_bytes));
    WARP_TRY(gpu_choose_block(work, smaller(block, DEFAULT_BLOCK),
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
    chosen->direct = !chosen->split && chosen->fold == 1 && sizes->group == sizes->block &&
                     innermost(&shape->kept)->output_stride == 1 &&
                     sizes->line * work->result_bytes <= LINE_BYTES;
    return chosen->split ? gpu_check_partials(work, chosen, partials) : WARP_OK;
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    const constants *sizes = &chosen->sizes;
    reduce_params *params = &planned->params[0];
    params->item_count = divide_up(lines_across(shape, chosen), sizes->group);
    params->row_tiles = divisor_of(params->item_count);
    params->tile_lines = divisor_of(sizes->group);
    params->parts = divisor_of(sizes->parts);
    schedule_columns(shape, chosen->fold, params);
    if (chosen->split)
        gpu_arrange_partials(work, chosen, sizes->parts * folds_left(shape, chosen), planned);
    planned->launches[0] = gpu_launch(work, params->item_count * sizes->parts, sizes->block, 1);
    planned->alignment_bytes = smaller(sizes->line * work->element_bytes, LINE_BYTES);
    planned->params[1] = *params;
    planned->params[1].aligned = true;
}

const strategy columns_strategy = {
    .info = {"columns", "a block takes a tile of neighbouring outputs", true},
    .offers = {.block = 1, .line = 1, .unroll = 1, .group = 1, .parts = 1},
    .choose = choose,
    .arrange = arrange,
};
