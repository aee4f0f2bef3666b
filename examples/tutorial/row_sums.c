/* Each block sums one row. It has a bug that no NVIDIA card shows: see docs/tutorial.md. */
#ifndef BLOCK
#define BLOCK 128
#endif

#ifdef PLANNING

const char *plan_kernel(const kernel_problem *problem, kernel_plan *plan) {
    if (strcmp(problem->op, "sum") != 0 || strcmp(problem->dtype, "f32") != 0)
        return "it only sums f32";
    if (!problem->dense || problem->inner != 1)
        return "it needs contiguous rows";
    plan->launches[0] = (kernel_launch){"row_sums", .blocks = problem->outer, .threads = BLOCK};
    plan->extra_chain = problem->reduced / BLOCK;
    return NULL;
}

#else

WARP_KERNEL(row_sums, BLOCK, kernel_params, params) {
    enum { WARPS = BLOCK / 32 };
    WARP_SHARED(float, warp_sums, WARPS);
    const float *row = params.input + warp_block_index() * params.reduced;

    float sum = 0;
    for (warp_i64 i = warp_thread_index(); i < params.reduced; i += BLOCK)
        sum += warp_load_readonly(row + i);
    sum = warp_sum(sum);
    if (warp_lane_index() == 0)
        warp_sums[warp_thread_index() / 32] = sum;
    warp_barrier();

    if (warp_thread_index() == 0) {
        float total = 0;
        for (int warp = 0; warp < WARPS; warp++)
            total += warp_sums[warp];
        params.output[warp_block_index()] = total;
    }
}

#endif
