/* Folding a stretch of a staged tile in each lane. No lane reads three chunks' worth or more. */
#include "gpu/segments_tile.h"

/* Absorbs `count` staged elements, a power of two that `start` is aligned to. */
FUNCTION state absorb_staged(state folded, const element_bits *start, int count, extent position) {
    element_bits elements[CHUNK];
#define READ_IF_PIECES_OF(width)                                               \
    if ((count < LINE ? count : LINE) == (width)) {                            \
        typedef WARP_LINE(element_bits, width) piece;                          \
        UNROLLED                                                               \
        for (int j = 0; j < count; j += (width)) {                             \
            const piece loaded = warp_load_shared((const piece *)(start + j)); \
            WARP_COPY(elements + j, &loaded, sizeof loaded);                   \
        }                                                                      \
    }
    READ_IF_PIECES_OF(1)
    READ_IF_PIECES_OF(2)
    READ_IF_PIECES_OF(4)
    READ_IF_PIECES_OF(8)
    READ_IF_PIECES_OF(16)
#undef READ_IF_PIECES_OF
    return absorb(folded, spaced_tile(elements, count, (index_lanes)position, 1));
}

typedef struct piece_walk {
    state folded;
    const element_bits *next;
    extent position;
} piece_walk;

FUNCTION piece_walk absorb_piece(piece_walk walk, int count, bool growing, int bit) {
    const int size = growing ? 1 << bit : CHUNK / 2 >> bit;
    if (1 << bit < CHUNK && (count & size)) {
        walk.folded = absorb_staged(walk.folded, walk.next, size, walk.position);
        walk.next += size;
        walk.position += size;
    }
    return walk;
}

/* Absorbs `count` elements inside one chunk, from `at` on, in a piece for each bit of `count`.
 * The pieces are aligned: `growing` ones end on a boundary, and the others start on one. */
FUNCTION state absorb_pieces(state folded, element_bits *staged, int at, int count, bool growing,
                             extent origin) {
    piece_walk walk = {folded, staged_at(staged, (unsigned)at), origin + at};
    /* In a loop, a size would become a constant too late for NVRTC to unroll an op's own loops, and
     * the elements would go to local memory. A chunk has at most 2^7. */
    walk = absorb_piece(walk, count, growing, 0);
    walk = absorb_piece(walk, count, growing, 1);
    walk = absorb_piece(walk, count, growing, 2);
    walk = absorb_piece(walk, count, growing, 3);
    walk = absorb_piece(walk, count, growing, 4);
    walk = absorb_piece(walk, count, growing, 5);
    return absorb_piece(walk, count, growing, 6).folded;
}

/* The first lane whose row ends after `at`. Rows end in lane order. */
FUNCTION unsigned owner_of(int at, int own_end) {
    unsigned owner = 0;
    UNROLLED
    for (unsigned distance = WARP_LANES / 2; distance > 0; distance /= 2)
        if (warp_shuffle(own_end, owner + distance - 1) <= at)
            owner += distance;
    return owner;
}

/* Gives each lane the total of chunks `first` to `end` - 1. Every lane folds one chunk, and a scan
 * joins those of one row, so the time does not depend on whose they are. */
FUNCTION state fold_chunks(element_bits *staged, int first, int end, extent origin) {
    const int chunk = (int)warp_lane_index();
    const unsigned owner = owner_of(chunk, end);
    const int chunks_left = warp_shuffle(end, owner) - chunk;
    const extent position = (ORDERED ? warp_shuffle(origin, owner) : 0) + chunk * CHUNK;
    state folded = absorb_staged(identity(), staged_at(staged, chunk * CHUNK), CHUNK, position);
    for (int distance = 1; warp_ballot(end - first > distance); distance *= 2) {
        const state later = warp_shuffle_down(folded, distance);
        if (distance < chunks_left)
            folded = merge(folded, later);
    }
    return warp_shuffle(folded, first);
}

/* Each lane absorbs the staged elements from `begin` to `end` - 1 of its own row, in which the
 * tile starts at position `origin`. The whole warp calls. */
FUNCTION state fold_staged(state folded, element_bits *staged, int begin, int end, extent origin) {
    /* The stretch is cut at its most aligned point, or around its whole chunks. */
    const unsigned alignment = 1u << warp_highest_lane((unsigned)((begin - 1) ^ end) | 1);
    const int low_bits = (int)(alignment < CHUNK ? alignment : (unsigned)CHUNK) - 1;
    const int head = -begin & low_bits, tail = end & low_bits;
    folded = absorb_pieces(folded, staged, begin, head, true, origin);
    folded = absorb_pieces(folded, staged, end - tail, tail, false, origin);

    const bool has_chunks = begin + head < end - tail;
    if (warp_ballot(has_chunks)) {
        const state chunks = fold_chunks(staged, (int)((unsigned)(begin + head) / CHUNK),
                                         (int)((unsigned)end / CHUNK), origin);
        if (has_chunks)
            folded = merge(folded, chunks);
    }
    return folded;
}
