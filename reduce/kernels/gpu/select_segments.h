/* select over ragged rows. The input is cut into equal stretches. The first launch gives each row a
 * group, but a row of a stretch or more only claims the stretches that end in it. The second launch
 * has a block for each stretch, and those that a row has claimed are its parts. */

/* For each stretch, 1 + the row that claimed it; zero between executions. */
FUNCTION count_type *claims_of(const reduce_params *params) {
    return (count_type *)params->workspace;
}

typedef struct segment {
    row_view row;
    count_type first_stretch, stretches; /* none for a shorter row */
} segment;

/* Whatever the offsets hold, rows lie inside the input. */
FUNCTION extent read_offset(const reduce_params *params, count_type row) {
    return inside_input(params, warp_load_readonly(offset_address(params, (extent)row)));
}

FUNCTION segment find_segment(const reduce_params *params, count_type output) {
    const extent begin = read_offset(params, output), following = read_offset(params, output + 1);
    const extent end = LARGER(following, begin);
    const int shift = (int)params->select.stretch_shift;
    segment found = {{input_of(params) + begin * INNER_REDUCED_AXIS(params).stride,
                      (count_type)(end - begin), output},
                     (count_type)(begin >> shift),
                     0};
    if ((end - begin) >> shift)
        found.stretches = (count_type)(end >> shift) - found.first_stretch;
    return found;
}

WARP_KERNEL(select_rows, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(first, params.output_count, BLOCK_ROWS) {
        const count_type output = row_of_group(first);
        row_view row = no_row(&params);
        if (output < (count_type)params.output_count) {
            const segment found = find_segment(&params, output);
            if (found.stretches == 0)
                row = found.row;
            else /* rows that overlapped in an earlier call may have left a count */
                warp_store(params.arrivals + found.first_stretch, 0u);
            for (count_type at = group_member(); at < found.stretches; at += GROUP)
                warp_store(claims_of(&params) + found.first_stretch + at, output + 1);
        }
        const row_part whole = {0, 1, 0, params.arrivals};
        select_in_row(&params, row, whole, 1);
    }
}

WARP_KERNEL(select_long_rows, BLOCK, reduce_params, params) {
    FOR_BLOCK_WORK(stretch, params.select.stretch_count, 1) {
        const count_type claim = warp_load(claims_of(&params) + stretch);
        if (claim == 0)
            continue;
        warp_barrier();
        if (warp_thread_index() == 0)
            warp_store(claims_of(&params) + stretch, (count_type)0);
        const segment found = find_segment(&params, claim - 1);
        const row_part part = {stretch - found.first_stretch, found.stretches,
                               (long long)found.first_stretch,
                               params.arrivals + found.first_stretch};
        select_in_row(&params, found.row, part, BLOCK / GROUP);
    }
}
