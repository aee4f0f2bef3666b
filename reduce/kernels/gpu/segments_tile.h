/* A warp's tiles: loading them, staging them in shared memory, and folding any stretch of a
 * staged one. A tile is a chunk of CHUNK elements for each lane. */

enum {
    CHUNK = UNROLL * LINE,
    TILE = WARP_LANES * CHUNK,
    /* Tiles start on a multiple of this many elements in memory. */
    TILE_GRANULE = LINE > 1 ? 8 * LINE : 1,
    /* A gap after each row of banks spreads chunks, and rows of even length, over the banks. */
    BANK_ROW = BANK_ROW_BYTES / ELEMENT_BYTES,
    GAP = LINE * ELEMENT_BYTES < 4 ? 4 / ELEMENT_BYTES : LINE,
    STAGED_LINES = (TILE + TILE / BANK_ROW * GAP) / LINE
};

/* The tile before the one that starts at `next` is staged. */
typedef struct tile_reader {
    extent next;
    count_type last_line; /* where the last one starts that is wanted and lies inside the input */
    element_bits *staged;
} tile_reader;

FUNCTION element_bits *staged_at(element_bits *staged, unsigned at) {
    return staged + at + at / BANK_ROW * GAP;
}

/* Elements from the start of the granule that holds `element` in memory. */
FUNCTION extent misalignment(const reduce_params *params, extent element, unsigned granule) {
    return (extent)(((unsigned long long)params->input / ELEMENT_BYTES + element) % granule);
}

/* Lines outside the input or past the share repeat the last one, so that no load is conditional. */
FUNCTION const element_line *line_at(const reduce_params *params, const tile_reader *reader,
                                     unsigned after_next) {
    const long long stride = LINE == 1 ? INNER_REDUCED_AXIS(params).stride : 1;
    count_type at = (count_type)reader->next + after_next;
    at = at < reader->last_line ? at : reader->last_line;
    return (const element_line *)(input_of(params) + (long long)at * stride);
}

FUNCTION void load_next_tile(const reduce_params *params, const tile_reader *reader,
                             element_line *lines) {
    UNROLLED
    for (int i = 0; HAS_LINES && i < UNROLL; i++)
        lines[i] = warp_load_readonly(
            line_at(params, reader, (warp_lane_index() + i * WARP_LANES) * LINE));
}

FUNCTION void prefetch_next_tile(const reduce_params *params, const tile_reader *reader,
                                 unsigned skip) {
    const int pieces = LINE == 1 || !HAS_LINES
                           ? 0
                           : (CHUNK * ELEMENT_BYTES + PREFETCHED_BYTES - 1) / PREFETCHED_BYTES;
    UNROLLED
    for (int i = 0; i < pieces; i++)
        prefetch(line_at(params, reader,
                         skip + (warp_lane_index() + i * WARP_LANES) * (CHUNK / pieces)));
}

FUNCTION tile_reader start_reading(const reduce_params *params, share own, element_bits *staged) {
    const extent first = own.begin.element;
    const extent last =
        clamped(own.end.element - 1, LINE - 1, (extent)params->reduced_count - LINE);
    const tile_reader reader = {first - misalignment(params, first, TILE_GRANULE),
                                (count_type)(last - misalignment(params, last, LINE)), staged};
    prefetch_next_tile(params, &reader, 0);
    return reader;
}

/* The input may begin and end inside a line, which is then read an element at a time. */
FUNCTION void stage_edges(const reduce_params *params, const tile_reader *reader) {
    const extent length = (extent)params->reduced_count, lane = (extent)warp_lane_index();
    const extent edge = lane < LINE ? lane : length + LINE - 1 - lane;
    const bool repeats_head = lane >= LINE && edge < LINE;
    warp_sync();
    if (lane < 2 * LINE && !repeats_head && edge < length &&
        (count_type)(edge - reader->next) < TILE)
        warp_store_shared(staged_at(reader->staged, (unsigned)(edge - reader->next)),
                          warp_load_readonly(input_of(params) + edge));
}

FUNCTION void stage_next_tile(const reduce_params *params, tile_reader *reader,
                              const element_line *lines) {
    warp_sync();
    UNROLLED
    for (int i = 0; i < UNROLL; i++)
        warp_store_shared(
            (element_line *)staged_at(reader->staged, (warp_lane_index() + i * WARP_LANES) * LINE),
            lines[i]);
    if (LINE > 1 && (reader->next < 0 || reader->next + TILE > (extent)params->reduced_count))
        stage_edges(params, reader);
    reader->next += TILE;
    warp_sync();
}

/* The total, in every lane, of the coming tiles that lie wholly inside one row. There is at least
 * one. They are folded straight from `lines`, which holds the next tile before and after. */
FUNCTION state fold_whole_tiles(const reduce_params *params, tile_reader *reader,
                                element_line *lines, extent row_begin, extent end) {
    state levels[LEVELS];
    cascade_start(levels, 1);
    count_type steps = 0;
    do {
        const extent position = reader->next - row_begin + (extent)warp_lane_index() * LINE;
        element_bits elements[CHUNK];
        UNROLLED
        for (int i = 0; i < UNROLL; i++)
            unpack(lines[i].at, LINE, elements + i * LINE);
        const tile own = {elements, CHUNK, LINE, (index_lanes)position, WARP_LANES * LINE};
        /* Several slices must still lengthen a rounding chain by one. */
        levels[0] = ROUNDS && CHUNK > (int)MAX_TILE ? merge(levels[0], absorb(identity(), own))
                                                    : absorb(levels[0], own);
        cascade_carry(levels, 1, ++steps);
        reader->next += TILE;
        load_next_tile(params, reader, lines);
        if (PREFETCH >= 4)
            prefetch_next_tile(params, reader, TILE);
    } while (warp_ballot(reader->next + TILE <= end));
    return butterfly(cascade_total(levels, 1), WARP_LANES);
}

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

/* Absorbs `count` elements inside one chunk, from `at` on, in a piece for each bit of `count`.
 * The pieces are aligned: `growing` ones end on a boundary, and the others start on one. */
FUNCTION state absorb_pieces(state folded, element_bits *staged, int at, int count, bool growing,
                             extent origin) {
    const element_bits *next = staged_at(staged, (unsigned)at);
    extent position = origin + at;
    UNROLLED
    for (int bit = 0; bit < CHUNK_BITS; bit++) {
        const int size = growing ? 1 << bit : CHUNK / 2 >> bit;
        if (count & size) {
            folded = absorb_staged(folded, next, size, position);
            next += size;
            position += size;
        }
    }
    return folded;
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
