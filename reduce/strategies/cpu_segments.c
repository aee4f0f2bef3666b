/* Plans kernels/cpu/segments.h, where `parts` is the number of blocks. */
#include "any_segments.h"
#include "cpu.h"
#include "ops.h"

enum {
    ROW_WEIGHT_BYTES = 32, /* input that takes as long as a row's own work */
    TINY_LENGTH = 32       /* a power of two; shorter rows get a lane each */
};

static int64_t row_weight(const job *work) {
    return ROW_WEIGHT_BYTES / work->element_bytes;
}

/* A bit for each output whose op reads the row's length, as a user's may. */
static int64_t length_outputs(const reduce_problem *problem) {
    int64_t outputs = 0;
    for (int i = 0; i < problem->op_count; i++) {
        reduce_op op = problem->ops[i];
        if (op == REDUCE_MEAN || op == REDUCE_VAR || op == REDUCE_STD || op == REDUCE_CUSTOM)
            outputs |= INT64_C(1) << i;
    }
    return outputs;
}

static warp_status choose(const job *work, recipe *chosen) {
    constants *sizes = &chosen->sizes;
    int64_t bytes = segments_path_steps(work, row_weight(work)) * work->element_bytes;
    chosen->walk = "segments";
    chosen->threads = clamp(bytes / THREAD_BYTES, 1, work->hardware->processors);
    sizes->parts = asked_or(work->asked.parts,
                            chosen->threads == 1
                                ? 1
                                : chosen->threads * clamp(bytes / chosen->threads / BLOCK_BYTES,
                                                          LEAST_BLOCKS_FOR_EACH_THREAD,
                                                          MOST_BLOCKS_FOR_EACH_THREAD));
    chosen->split = sizes->parts > 1;
    sizes->line = asked_or(work->asked.line, work->hardware->vector_bytes / work->hot_lane_bytes);
    sizes->unroll = asked_or(work->asked.unroll, DEFAULT_UNROLL);
    chosen->prefetches = bytes > CACHED_BYTES && innermost(&work->shape.reduced)->stride == 1;
    chosen->streams = chosen->prefetches ? STREAMS : 1;

    int64_t elements = segments_share_elements(work, row_weight(work), sizes->parts);
    chosen->levels = job_levels(work, divide_up(elements, sizes->line * sizes->unroll));
    segments_define(work, row_weight(work), chosen);
    recipe_define(chosen, "LENGTH_OUTPUTS", length_outputs(&work->problem));
    recipe_define(chosen, "TINY_LENGTH", TINY_LENGTH);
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
