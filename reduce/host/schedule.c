#include "schedule.h"

#include "arithmetic.h"

#include <string.h>

divisor divisor_of(int64_t value) {
    divisor result = {.value = value};
    if (value < 1 || value > INT32_MAX)
        return result;
    result.shift = 31 + (unsigned)__builtin_ctzll((uint64_t)power_of_two_above(value));
    result.magic = (unsigned)divide_up(INT64_C(1) << result.shift, value);
    return result;
}

static axis_params *copy_axes(const axis_list *axes, axis_params *next) {
    for (const axis *from = axes->at; from < axes->at + axes->rank; from++)
        *next++ = (axis_params){divisor_of(from->length), from->stride, from->output_stride};
    return next;
}

void schedule_start(const job *work, const layout *shape, schedule *started) {
    memset(started, 0, sizeof *started);
    started->alignment_bytes = 1;
    reduce_params *params = &started->params[0];
    params->output_count =
        work->problem.segmented ? work->problem.segment_count : shape->kept.count;
    params->reduced_count = shape->reduced.count;
    params->degrees_of_freedom = shape->reduced.count - work->problem.ddof;
    copy_axes(&shape->reduced, copy_axes(&shape->kept, params->axes));
}

warp_launch_shape gpu_launch(const job *work, int64_t blocks, int64_t threads, int64_t cluster) {
    int64_t most = work->hardware->max_grid_blocks;
    blocks = smaller(blocks, larger(most / cluster, 1) * cluster);
    return (warp_launch_shape){.blocks = (uint32_t)blocks, .threads = (uint32_t)threads};
}

void schedule_columns(const layout *shape, int64_t fold, reduce_params *params) {
    params->columns = divisor_of(innermost(&shape->kept)->length);
    params->fold = fold;
    params->folded_rows = shape->reduced.count / fold;
    params->leftover_rows = shape->reduced.count % fold;
}
