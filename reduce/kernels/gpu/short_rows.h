/* short_rows: a block copies BLOCK * UNROLL dense rows of LENGTH elements to shared memory in whole
 * lines, whatever the rows' alignment, and then each thread folds rows by itself.
 * Needs: the rows' bytes in shared memory.
 * Order: fixed by the plan, so runs repeat bit for bit.
 * Loses: when a row is whole lines already, by the trip through shared memory. */
#include "gpu/thread.h"

enum {
    BLOCK_ROWS = BLOCK * UNROLL,
    THREAD_LINES = (UNROLL * LENGTH + LINE - 1) / LINE,
    STAGED_LINES = BLOCK * THREAD_LINES + 2,
    /* A thread takes PACK neighbouring rows at a time, in the widest pieces that divide them. With
     * an odd number of pieces, a warp's reads fall in different banks. */
    PACK_LENGTH = PACK * LENGTH,
    PIECE = (PACK_LENGTH | LINE) & -(PACK_LENGTH | LINE),
    PIECE_WORDS = PIECE < (int)WORD_ELEMENTS ? 1 : PIECE / WORD_ELEMENTS
};
typedef WARP_LINE(packed_word, PIECE_WORDS) row_piece;

/* The input may end inside the last pack. */
FUNCTION void pad_pack(element_bits *start, unsigned length) {
    for (; length < PACK_LENGTH; length++)
        warp_store_shared(start + length, (element_bits)0);
}

FUNCTION void read_pack(const element_bits *start, bool in_pieces, element_bits *elements) {
    if (PIECE >= (int)WORD_ELEMENTS && in_pieces) {
        UNROLLED
        for (int j = 0; j < PACK_LENGTH; j += PIECE) {
            row_piece piece = warp_load_shared((const row_piece *)(start + j));
            unpack(piece.at, PIECE, elements + j);
        }
    } else {
        UNROLLED
        for (int j = 0; j < PACK_LENGTH; j++)
            elements[j] = warp_load_shared(start + j);
    }
}

/* Copies `count` elements so that lines stay lines, and gives where the first one lands. */
FUNCTION element_bits *stage(element_line *staged, const element_bits *source, unsigned count) {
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
        element_bits *landing = stage(staged, source, rows * LENGTH);
        warp_barrier();
        for (unsigned row = warp_thread_index() * PACK; row < rows; row += BLOCK * PACK) {
            if (PACK > 1 && row + PACK > rows)
                pad_pack(landing + row * LENGTH, (rows - row) * LENGTH);
            element_bits elements[PACK_LENGTH];
            read_pack(landing + row * LENGTH, params.aligned, elements);
            UNROLLED
            for (int i = 0; i < PACK; i++)
                if (i == 0 || row + i < rows)
                    store_output(&params, first + row + i, fold_short_row(elements + i * LENGTH));
        }
        warp_barrier();
    }
}
