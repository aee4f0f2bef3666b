/* Plans kernels/gpu/segments.h, where `parts` is the number of blocks. */
#include "any_segments.h"
#include "gpu.h"

static int64_t chunk_of(const recipe *chosen) {
    return chosen->sizes.line * chosen->sizes.unroll;
}

/* A tile and a load of offsets each take one trip to memory, so they weigh the same. */
static int64_t row_weight(const recipe *chosen) {
    return divide_up(chunk_of(chosen), BATCHES_AHEAD);
}

static int64_t block_warps(const job *work, const recipe *chosen) {
    return chosen->sizes.block / work->hardware->warp_lanes;
}

static warp_status choose_loads(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    bool contiguous = innermost(&work->shape.reduced)->stride == 1;
    sizes->line = asked_or(work->asked.line, contiguous ? LINE_BYTES / work->element_bytes : 1);
    int64_t line_bytes = sizes->line * work->element_bytes;
    sizes->unroll = asked_or(work->asked.unroll,
                             clamp(GPU_CHUNK_BYTES / line_bytes, 1, GPU_LONGEST_STRIDED_CHUNK));
    if (sizes->line > 1 && !contiguous)
        return decline("loads lines only from a contiguous input");
    if (line_bytes > LINE_BYTES || line_bytes * sizes->unroll > BANK_ROW_BYTES)
        return decline("needs lines of at most %d bytes, and at most %d bytes in flight for a "
                       "thread; lower line or unroll",
                       LINE_BYTES, BANK_ROW_BYTES);
    return WARP_OK;
}

/* A thread's chunk, and its part of the gaps, of its warp's summary and of a flag. */
static int64_t thread_shared_bytes(const job *work, const recipe *chosen) {
    int64_t chunk_bytes = chunk_of(chosen) * work->element_bytes;
    return chunk_bytes + divide_up(chunk_bytes * LINE_BYTES, BANK_ROW_BYTES) +
           divide_up(segments_summary_bytes(work, 1) + LINE_BYTES, work->hardware->warp_lanes);
}

/* One wave, or as many as have a tile for each warp. */
static int64_t wanted_blocks(const job *work, const recipe *chosen) {
    int64_t block = chosen->sizes.block;
    int64_t wave = asked_or(work->resident_blocks, gpu_resident_threads(work) / 2 / block);
    int64_t block_steps = block * chunk_of(chosen) * GPU_LEAST_SHARE_PERCENT / 100;
    return clamp(divide_up(segments_path_steps(work, row_weight(chosen)), block_steps), 1,
                 smaller(wave, MAX_PARTIALS_FOR_EACH_THREAD * block));
}

static warp_status choose(const job *work, recipe *chosen) {
    WARP_TRY(segments_check(work));
    constants *sizes = &chosen->sizes;
    WARP_TRY(choose_loads(work, chosen));
    WARP_TRY(gpu_choose_block(work, DEFAULT_BLOCK, thread_shared_bytes(work, chosen), chosen));
    sizes->parts =
        smaller(asked_or(work->asked.parts, wanted_blocks(work, chosen)),
                smaller(work->hardware->max_grid_blocks, MAX_SHARES / block_warps(work, chosen)));
    WARP_TRY(gpu_check_partials(work, chosen, sizes->parts));

    int64_t elements =
        segments_share_elements(work, row_weight(chosen), sizes->parts * block_warps(work, chosen));
    chosen->levels = job_levels(work, elements / (work->hardware->warp_lanes * chunk_of(chosen)));
    recipe_define(chosen, "ROW_WEIGHT", row_weight(chosen));
    /* A shorter input may hold no whole line, and is all edges. */
    recipe_define(chosen, "HAS_LINES", work->shape.reduced.count >= 2 * sizes->line - 1);
    recipe_define(chosen, "PREFETCHES_TILES", GPU_PREFETCHES_TILES);
    return WARP_OK;
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    (void)shape;
    const constants *sizes = &chosen->sizes;
    planned->launches[0] = gpu_launch(work, sizes->parts, sizes->block, 1);
    planned->counter_count = 1;
    planned->partial_bytes = sizes->parts * segments_summary_bytes(work, 1);
    segments_arrange(work, row_weight(chosen), sizes->parts * block_warps(work, chosen), planned);
}

const strategy segments_strategy = {
    .info = {"segments", "ragged rows: a warp for each equal share of rows and elements", true},
    .offers = {.block = 1, .line = 1, .unroll = 1, .parts = 1},
    .meets = DEMAND_SEGMENTS,
    .choose = choose,
    .arrange = arrange,
};
