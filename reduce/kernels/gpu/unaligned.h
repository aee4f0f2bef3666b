/* Loading lines that need not start on a line boundary. Narrow elements come in the aligned pieces
 * that cover their line, and are shifted into place. */
#include "gpu/thread.h"

enum {
    LINE_WORDS = (LINE * ELEMENT_BYTES + 3) / 4,
    COVER_PIECE_WORDS = LINE_WORDS < 2 ? 1 : 2,
    USES_COVERS = WORD_ELEMENTS > 1
};
typedef WARP_LINE(unsigned, COVER_PIECE_WORDS) cover_piece;

typedef struct cover {
    unsigned words[LINE_WORDS + COVER_PIECE_WORDS];
} cover;

FUNCTION element_line load_by_elements(const element_bits *start) {
    element_line line = {{0}};
    UNROLLED
    for (int j = 0; j < LINE; j++)
        line.at[j / WORD_ELEMENTS] |= (packed_word)warp_load_readonly(start + j)
                                      << 8 * ELEMENT_BYTES * (j % WORD_ELEMENTS);
    return line;
}

FUNCTION unsigned bytes_into_piece(const element_bits *start) {
    return (unsigned)(unsigned long long)start % sizeof(cover_piece);
}

FUNCTION cover load_cover(const element_bits *start) {
    const cover_piece *first = (const cover_piece *)((const char *)start - bytes_into_piece(start));
    cover loaded;
    UNROLLED
    for (int j = 0; j <= LINE_WORDS / COVER_PIECE_WORDS; j++) {
        cover_piece piece = warp_load_readonly(first + j);
        UNROLLED
        for (int k = 0; k < COVER_PIECE_WORDS; k++)
            loaded.words[j * COVER_PIECE_WORDS + k] = piece.at[k];
    }
    return loaded;
}

FUNCTION element_line shifted_line(cover loaded, unsigned bytes) {
    UNROLLED
    for (int by = COVER_PIECE_WORDS / 2; by > 0; by /= 2) {
        UNROLLED
        for (int j = 0; j < LINE_WORDS + by; j++) {
            /* Both are read first, or clang picks an address and leaves the array in memory. */
            unsigned later = loaded.words[j + by], same = loaded.words[j];
            loaded.words[j] = bytes & 4 * by ? later : same;
        }
    }
    element_line line = {{0}};
    UNROLLED
    for (int j = 0; USES_COVERS && j < LINE_WORDS; j++) {
        unsigned long long pair = (unsigned long long)loaded.words[j + 1] << 32 | loaded.words[j];
        line.at[j] = (packed_word)(pair >> 8 * (bytes % 4));
    }
    return line;
}

/* Loads the `count` lines at these offsets. Near the input's ends, where a cover would reach past
 * it, they come an element at a time. */
FUNCTION void load_unaligned(const reduce_params *params, const long long *offsets, int count,
                             element_line *lines) {
    bool inside = USES_COVERS;
    UNROLLED
    for (int i = 0; i < count; i++)
        inside &= (unsigned long long)(offsets[i] - params->inner_start) < params->inner_count;
    if (inside) {
        cover covers[MAX_TILE];
        UNROLLED
        for (int i = 0; i < count; i++)
            covers[i] = load_cover(input_of(params) + offsets[i]);
        UNROLLED
        for (int i = 0; i < count; i++)
            lines[i] = shifted_line(covers[i], bytes_into_piece(input_of(params) + offsets[i]));
    } else {
        UNROLLED
        for (int i = 0; i < count; i++)
            lines[i] = load_by_elements(input_of(params) + offsets[i]);
    }
}
