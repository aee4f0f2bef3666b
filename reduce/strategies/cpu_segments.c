/* Plans kernels/cpu/segments.h, where `parts` is the number of blocks. */
#include "cpu_segments.h"

static int64_t mean_length(const job *work) {
    return work->shape.reduced.count / larger(work->problem.segment_count, 1);
}

static int64_t short_length(const job *work) {
    int64_t usual_longest = mean_length(work) * 4 / 3;
    bool between = usual_longest > CPU_LOW_SHORT_LENGTH && usual_longest <= CPU_HIGH_SHORT_LENGTH;
    return between ? CPU_HIGH_SHORT_LENGTH : CPU_LOW_SHORT_LENGTH;
}

/* Lanes of a state that takes many vectors are slow to select and to merge. */
static int64_t wanted_lanes(const job *work) {
    int64_t lane_bytes = work->hot_lane_bytes;
    if (mean_length(work) < CPU_LONG_LENGTH)
        lane_bytes = larger(lane_bytes, work->widest_lane_bytes / 2);
    return work->hardware->vector_bytes / lane_bytes;
}

static int64_t row_weight(const job *work) {
    return CPU_ROW_WEIGHT_BYTES / work->element_bytes;
}

void cpu_choose_shares(const job *work, int64_t row_weight, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    int64_t bytes = segments_path_steps(work, row_weight) * work->element_bytes;
    chosen->threads = clamp(bytes / THREAD_BYTES, 1, work->hardware->processors);
    sizes->parts = asked_or(work->asked.parts, cpu_wanted_blocks(work, chosen->threads));
    chosen->prefetches = bytes > CACHED_BYTES && innermost(&work->shape.reduced)->stride == 1;
    int64_t elements = segments_share_elements(work, row_weight, sizes->parts);
    chosen->levels = job_levels(work, divide_up(elements, sizes->line * sizes->unroll));
    recipe_define(chosen, "ROW_WEIGHT", row_weight);
}

static warp_status choose(const job *work, recipe *chosen) {
    WARP_TRY(segments_check(work));
    constants *sizes = &chosen->sizes;
    chosen->walk = "segments";
    sizes->line = asked_or(work->asked.line, wanted_lanes(work));
    sizes->unroll = asked_or(work->asked.unroll, DEFAULT_UNROLL);
    cpu_choose_shares(work, row_weight(work), chosen);
    chosen->split = sizes->parts > 1;
    chosen->streams = chosen->prefetches ? STREAMS : 1;
    recipe_define(chosen, "SHORT_LENGTH", short_length(work));
    return WARP_OK;
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    (void)shape;
    int64_t parts = chosen->sizes.parts;
    planned->params[0].ahead = PREFETCH_BYTES / 2 / work->element_bytes;
    planned->launches[0] =
        (warp_launch_shape){.blocks = (uint32_t)parts, .threads = (uint32_t)chosen->threads};
    planned->launches[1] = (warp_launch_shape){.blocks = 1, .threads = 1};
    if (chosen->split)
        planned->partial_bytes = parts * segments_summary_bytes(work, chosen->sizes.line);
    segments_arrange(work, row_weight(work), parts, planned);
}

const strategy simd_segments_strategy = {
    .info = {"simd_segments", "ragged rows: vector lanes, and threads on equal shares", false},
    .offers = {.line = 1, .unroll = 1, .parts = 1},
    .meets = DEMAND_SEGMENTS,
    .choose = choose,
    .arrange = arrange,
};
