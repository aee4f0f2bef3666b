/* A warp's tiles: loading them, and staging them in shared memory or folding them whole.
 * A tile is a chunk of CHUNK elements for each lane. */

enum {
    CHUNK = UNROLL * LINE,
    TILE = WARP_LANES * CHUNK,
    /* Tiles start on a multiple of this many elements in memory. */
    TILE_GRANULE = LINE > 1 ? 8 * LINE : 1,
    /* A gap after each row of banks spreads chunks, and rows of even length, over the banks. */
    BANK_ROW = BANK_ROW_BYTES / ELEMENT_BYTES,
    GAP = LINE * ELEMENT_BYTES < 4 ? 4 / ELEMENT_BYTES : LINE,
    STAGED_LINES = (TILE + TILE / BANK_ROW * GAP) / LINE,
    PREFETCH_PITCH =
        CHUNK * ELEMENT_BYTES < PREFETCHED_BYTES ? CHUNK : PREFETCHED_BYTES / ELEMENT_BYTES
};

/* Asks for memory to be brought to the last-level cache. Loading ahead into registers would gain
 * nothing: ptxas waits for a load that is pending round a loop at that loop's first branch. */
FUNCTION void prefetch(const void *address) {
#if PREFETCHES_TILES && defined(__CUDACC__) && !defined(__HIP__)
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
    (void)address;
}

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

FUNCTION void prefetch_tile(const reduce_params *params, const tile_reader *reader,
                            unsigned after_next) {
    UNROLLED
    for (unsigned at = 0; LINE > 1 && HAS_LINES && at < TILE; at += WARP_LANES * PREFETCH_PITCH)
        prefetch(line_at(params, reader, after_next + at + warp_lane_index() * PREFETCH_PITCH));
}

FUNCTION tile_reader start_reading(const reduce_params *params, share own, element_bits *staged) {
    const extent first = own.begin.element;
    const extent last =
        clamped(own.end.element - 1, LINE - 1, (extent)params->reduced_count - LINE);
    const tile_reader reader = {first - misalignment(params, first, TILE_GRANULE),
                                (count_type)(last - misalignment(params, last, LINE)), staged};
    prefetch_tile(params, &reader, 0);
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
    } while (warp_ballot(reader->next + TILE <= end));
    return butterfly(cascade_total(levels, 1), WARP_LANES);
}
