/* Sums along any axis, or over ragged rows, in two launches: PARTS blocks share each output, and
 * then a thread adds up their partial sums. It takes any type. */
#ifndef BLOCK
#define BLOCK 256
#endif
#ifndef PARTS
#define PARTS 8
#endif

#ifdef PLANNING

const char *plan_kernel(const kernel_problem *problem, kernel_plan *plan) {
    if (strcmp(problem->op, "sum") != 0 || problem->reproducible)
        return "it gives plain sums only";
    const warp_i64 outputs = problem->outer * problem->inner;
    plan->launches[0] = (kernel_launch){"sum_parts", .blocks = outputs * PARTS, .threads = BLOCK};
    plan->launches[1] =
        (kernel_launch){"join_parts", .blocks = (outputs + BLOCK - 1) / BLOCK, .threads = BLOCK};
    plan->scratch_bytes = outputs * PARTS * sizeof(accumulator);
    plan->extra_chain = problem->reduced / (PARTS * BLOCK) + PARTS;
    return NULL;
}

#else

WARP_KERNEL(sum_parts, BLOCK, kernel_params, params) {
    const warp_i64 output = warp_block_index() / PARTS, part = warp_block_index() % PARTS;
    const warp_i64 o = output / params.inner, i = output % params.inner;
    const element *row = params.input + o * params.outer_stride + i * params.inner_stride;
    const warp_i64 begin = params.offsets ? params.offsets[o] : 0;
    const warp_i64 end = params.offsets ? params.offsets[o + 1] : params.reduced;

    accumulator sum = 0;
    for (warp_i64 r = begin + part * BLOCK + warp_thread_index(); r < end; r += PARTS * BLOCK)
        sum += to_accumulator(warp_load_readonly(row + r * params.reduced_stride));
    sum = warp_block_sum(sum);
    if (warp_thread_index() == 0)
        warp_store((accumulator *)params.scratch + warp_block_index(), sum);
}

WARP_KERNEL(join_parts, BLOCK, kernel_params, params) {
    const warp_i64 output = (warp_i64)warp_block_index() * BLOCK + warp_thread_index();
    if (output >= params.outer * params.inner)
        WARP_TERMINATE();
    const accumulator *parts = (const accumulator *)params.scratch + output * PARTS;
    accumulator sum = 0;
    for (int part = 0; part < PARTS; part++)
        sum += warp_load(parts + part);
    warp_store(params.output + output, to_result(sum));
}

#endif
