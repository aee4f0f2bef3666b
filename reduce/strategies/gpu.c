#include "gpu.h"

#include <inttypes.h>

int64_t gpu_resident_threads(const job *work) {
    return (int64_t)work->hardware->processors * work->hardware->max_processor_threads;
}

int64_t gpu_unroll(const job *work, int64_t line) {
    return asked_or(work->asked.unroll, clamp(THREAD_BYTES_IN_FLIGHT / (line * work->element_bytes),
                                              1, MAX_DEFAULT_UNROLL));
}

warp_status gpu_choose_block(const job *work, int64_t wanted, int64_t thread_shared_bytes,
                             recipe *chosen) {
    const warp_device_info *gpu = work->hardware;
    int64_t block = asked_or(work->asked.block, larger(wanted, gpu->warp_lanes));
    while (!work->asked.block && block > gpu->warp_lanes &&
           block * thread_shared_bytes > STATIC_SHARED_BYTES)
        block /= 2;
    if (block < gpu->warp_lanes || block > gpu->max_block_threads)
        return decline("needs a block of %u to %u threads on this device", gpu->warp_lanes,
                       gpu->max_block_threads);
    if (block * thread_shared_bytes > STATIC_SHARED_BYTES)
        return decline("would need %" PRId64 " bytes of shared memory, and has %d",
                       block * thread_shared_bytes, STATIC_SHARED_BYTES);
    chosen->sizes.block = block;
    return WARP_OK;
}

warp_status gpu_check_loads(const job *work, const recipe *chosen) {
    if (chosen->sizes.line * chosen->sizes.unroll * work->element_bytes >
        MAX_THREAD_BYTES_IN_FLIGHT)
        return decline("keeps at most %d bytes in flight for a thread; lower line or unroll",
                       MAX_THREAD_BYTES_IN_FLIGHT);
    return WARP_OK;
}

int64_t gpu_wanted_parts(const job *work, const recipe *chosen, int64_t items, int64_t rounds) {
    const constants *sizes = &chosen->sizes;
    int64_t wave = asked_or(work->resident_blocks, gpu_resident_threads(work) / 2 / sizes->block);
    int64_t parts = wave / items;
    if (parts == 0) {
        int64_t round_bytes = sizes->block * sizes->unroll * sizes->line * work->element_bytes;
        parts = smaller(divide_up(BALANCING_WAVES * wave, items),
                        rounds / divide_up(BALANCING_PART_BYTES, round_bytes));
    }
    return clamp(parts, 1, smaller(rounds, MAX_PARTIALS_FOR_EACH_THREAD * sizes->block));
}

warp_status gpu_check_partials(const job *work, const recipe *chosen, int64_t for_each_output) {
    int64_t most = MAX_PARTIALS_FOR_EACH_THREAD * chosen->sizes.block;
    if (for_each_output > most)
        return decline("merges at most %" PRId64 " partials for an output with this block", most);
    if (work->shape.kept.count > MAX_PARTIALS / for_each_output)
        return decline("keeps at most %d partials, and has %" PRId64 " outputs", MAX_PARTIALS,
                       work->shape.kept.count);
    return WARP_OK;
}

void gpu_arrange_partials(const job *work, const recipe *chosen, int64_t for_each_output,
                          schedule *planned) {
    reduce_params *params = &planned->params[0];
    int64_t block = chosen->sizes.block, lanes = work->hardware->warp_lanes;
    int64_t threads = power_of_two_above(divide_up(for_each_output, PARTIALS_FOR_EACH_THREAD));
    threads = threads > lanes ? block : threads;
    params->merging_threads = divisor_of(threads);
    params->partial_count = for_each_output;
    planned->partial_bytes = params->output_count * for_each_output * work->state_capacity_bytes;
    planned->launches[1] =
        gpu_launch(work, divide_up(params->output_count, block / threads), block, 1);
}
