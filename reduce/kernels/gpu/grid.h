/* The grid step: joining the states that several blocks hold for one output. */
#include "gpu/block.h"

FUNCTION state *partials_of(const reduce_params *params, count_type output) {
    return (state *)params->partials + (long long)output * params->partial_count;
}

/* Thread 0 gets the total of one part (the remainder) of one output (the quotient). */
FUNCTION state block_fold_part(const reduce_params *params, division item) {
    count_type parts = (count_type)params->parts.value;
    return block_total(thread_fold(params, item.quotient, item.remainder, parts));
}

/* This thread's share of an output's partials, among `threads` of them. The planner leaves few
 * enough for one chain. */
FUNCTION state thread_fold_partials(const reduce_params *params, count_type output,
                                    unsigned threads) {
    const state *partials = partials_of(params, output);
    enum { BATCH = sizeof(state) <= 8 ? 4 : sizeof(state) <= 32 ? 2 : 1 };
    const unsigned count = (unsigned)params->partial_count;
    state folded = identity(), loaded[BATCH];
    for (unsigned at = warp_thread_index() & (threads - 1); at < count; at += BATCH * threads) {
        UNROLLED
        for (int i = 0; i < BATCH; i++)
            if (at + i * threads < count)
                loaded[i] = warp_load(partials + at + i * threads);
        UNROLLED
        for (int i = 0; i < BATCH; i++)
            if (at + i * threads < count)
                folded = merge(folded, loaded[i]);
    }
    return folded;
}

/* Counts this block's part as finished, after thread 0's stores. True for the output's last one,
 * which then sees the stores of all, and leaves the counter at zero for the next execution. */
FUNCTION bool arrives_last(const reduce_params *params, count_type output) {
    bool last = warp_atomic_arrive(params->arrivals + output) == params->parts.value - 1;
    if (last)
        warp_store(params->arrivals + output, 0u);
    return last;
}
