/* Keeping a core's memory requests in flight: streams and prefetches. */
#include "cpu.h"

/* Whether the walk's next reads lie at a known distance. */
static bool walks_in_order(const layout *shape, const recipe *chosen) {
    if (chosen->walk == SHORT_ROWS)
        return layout_has_dense_rows(shape);
    if (chosen->walk == GATHER)
        return chosen->sizes.line > 1 && shape->reduced.count >= GATHER_ROWS_AHEAD;
    return walks_columns(chosen) ||
           (chosen->walk == ROWS && innermost(&shape->reduced)->stride == 1);
}

void cpu_choose_streams(const job *work, recipe *chosen) {
    chosen->prefetches = input_bytes(work) > CACHED_BYTES && walks_in_order(&work->shape, chosen);
    int64_t part_bytes = work->shape.reduced.count * work->element_bytes / chosen->sizes.parts;
    bool from_memory = input_bytes(work) > (int64_t)work->hardware->cache_bytes;
    int64_t stream_bytes = from_memory && !has_heavy_state(work) ? STREAM_BYTES : LONG_STREAM_BYTES;
    bool streams = chosen->prefetches && chosen->walk == ROWS && work->shape.reduced.rank == 1 &&
                   part_bytes >= STREAMS * stream_bytes;
    chosen->streams = streams ? STREAMS : 1;
    /* Memory answers fastest when the streams take short turns, which a light state allows. */
    if (streams && !has_heavy_state(work) && from_memory)
        chosen->sizes.unroll = asked_or(
            work->asked.unroll, clamp(CACHE_LINE_BYTES / (chosen->sizes.line * work->element_bytes),
                                      2, DEFAULT_UNROLL));
}

/* Along spans that lie `pitch` apart, past the gaps between them. */
static void prefetch_spans(int64_t elements, int64_t length, int64_t pitch, reduce_params *params) {
    params->ahead = elements / length * pitch + elements % length;
    params->ahead_turn = length - elements % length;
    params->ahead_gap = pitch - length;
}

void cpu_aim_prefetches(const job *work, const recipe *chosen, const layout *shape,
                        reduce_params *params) {
    const axis *along = innermost(&shape->reduced), *across = innermost(&shape->kept);
    int64_t elements = PREFETCH_BYTES / work->element_bytes;
    bool short_streams = chosen->streams > 1 && !chosen->split &&
                         along->length * work->element_bytes < STREAMS * (int64_t)LONG_STREAM_BYTES;
    if (short_streams) {
        params->ahead = across->stride; /* they go on in the next row */
    } else if (chosen->walk == ROWS) {
        prefetch_spans(elements / chosen->streams, along->length,
                       shape->reduced.rank > 1 ? along[-1].stride : across->stride, params);
    } else if (chosen->walk == GATHER) {
        params->ahead = GATHER_ROWS_AHEAD * shape->reduced.at[0].stride;
    } else if (chosen->walk == SHORT_ROWS) {
        params->ahead = round_up(elements, along->length * chosen->sizes.line);
    } else {
        /* Wide rows are streams of their own. Narrow ones need the rows, or the tile, to come. */
        int64_t width = across->length * chosen->fold / params->row_tiles.value;
        int64_t rows = chosen->length ? chosen->length : chosen->sizes.unroll;
        int64_t rounds = divide_up(elements, width * rows);
        if (width >= PREFETCH_WIDE_ROWS * elements ||
            (chosen->length && params->row_tiles.value > 1))
            params->ahead = elements / STREAMS;
        else if (!chosen->length)
            params->ahead = rounds * rows * chosen->fold * along->stride;
        else if (shape->kept.rank > 1)
            params->ahead = rounds * across[-1].stride;
    }
}
