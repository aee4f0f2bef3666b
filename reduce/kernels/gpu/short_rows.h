/* short_rows: a block copies BLOCK * UNROLL dense rows of LENGTH elements to shared memory in whole
 * lines, whatever the rows' alignment, and then each thread folds rows by itself.
 * Needs: the rows' bytes in shared memory.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: when a row is whole lines already, by the trip through shared memory. */
#include "gpu/thread.h"

enum {
    BLOCK_ROWS = BLOCK * UNROLL,
    THREAD_LINES = (UNROLL * LENGTH + LINE - 1) / LINE,
    STAGED_LINES = BLOCK * THREAD_LINES + 2
};

/* Copies `count` elements so that lines stay lines, and gives where the first one lands. */
FUNCTION const element_bits *stage(element_line *staged, const element_bits *source,
                                   unsigned count) {
    unsigned thread = warp_thread_index();
    unsigned head = head_length(source);
    unsigned lines = count > head ? (count - head) / LINE : 0;
    element_line loaded[THREAD_LINES];
    UNROLLED
    for (int i = 0; i < THREAD_LINES; i++)
        if (thread + i * BLOCK < lines)
            loaded[i] =
                warp_load_readonly((const element_line *)(source + head) + thread + i * BLOCK);

    element_bits *landing = (element_bits *)(staged + 1) - head;
    unsigned edge = thread < head ? thread : thread + lines * LINE;
    if (edge < count)
        warp_store_shared(landing + edge, warp_load_readonly(source + edge));
    UNROLLED
    for (int i = 0; i < THREAD_LINES; i++)
        if (thread + i * BLOCK < lines)
            warp_store_shared(staged + 1 + thread + i * BLOCK, loaded[i]);
    return landing;
}

WARP_KERNEL(short_rows, BLOCK, reduce_params, params) {
    WARP_SHARED(element_line, staged, STAGED_LINES);
    FOR_BLOCK_WORK(first, params.output_count, BLOCK_ROWS) {
        count_type left = (count_type)params.output_count - first;
        unsigned rows = left < BLOCK_ROWS ? (unsigned)left : (unsigned)BLOCK_ROWS;
        const element_bits *source = input_of(&params) + (long long)first * LENGTH;
        const element_bits *landing = stage(staged, source, rows * LENGTH);
        warp_barrier();
        for (unsigned row = warp_thread_index(); row < rows; row += BLOCK) {
            element_bits elements[LENGTH];
            UNROLLED
            for (int j = 0; j < LENGTH; j++)
                elements[j] = warp_load_shared(landing + row * LENGTH + j);
            state total = absorb(identity(), spaced_tile(elements, LENGTH, 0, 1));
            store_output(&params, first + row, total);
        }
        warp_barrier();
    }
}
