/* The thread step: loading and folding a thread's share of a row, and writing an output. A row is
 * all the elements behind one output, and GROUP threads of each of its parts share it. */
#ifndef REDUCE_THREAD_H
#define REDUCE_THREAD_H

#include "common.h"

/* Narrow elements stay packed in 32-bit words until used, which saves registers and shifts. */
#if ELEMENT_BYTES < 4 && LINE * ELEMENT_BYTES >= 4
typedef unsigned packed_word;
#else
typedef element_bits packed_word;
#endif
enum { WORD_ELEMENTS = sizeof(packed_word) / ELEMENT_BYTES };

typedef WARP_LINE(packed_word, LINE / WORD_ELEMENTS) element_line;

FUNCTION void unpack(const packed_word *words, int count, element_bits *elements) {
    UNROLLED
    for (int j = 0; j < count; j++)
        elements[j] =
            (element_bits)(words[j / WORD_ELEMENTS] >> 8 * ELEMENT_BYTES * (j % WORD_ELEMENTS));
}

FUNCTION const element_bits *input_of(const reduce_params *params) {
    return (const element_bits *)params->input;
}

/* Elements from `start` to where whole lines begin: a multiple of ALIGNED_LINES lines. */
FUNCTION unsigned head_length(const element_bits *start) {
    return (unsigned)(0 - (unsigned long long)start) / ELEMENT_BYTES % (LINE * ALIGNED_LINES);
}

FUNCTION void store_output(const reduce_params *params, count_type output, state total) {
    long long at = kept_place(params, output).output;
#define STORE(op, number, bytes)                                    \
    warp_store((OF(unsigned, bytes) *)params->outputs[number] + at, \
               op##_finish(total.of_##op, counts_of(params)));
    OPS(STORE)
#undef STORE
}

typedef struct span_piece {
    const element_bits *start; /* of its span */
    count_type span_position;  /* of that start */
    count_type number;         /* within its span */
} span_piece;

/* Finds piece `number` of a row, where each span has `pieces` of them. */
FUNCTION span_piece find_piece(const reduce_params *params, const element_bits *row,
                               count_type number, divisor pieces) {
    span_piece piece = {row, 0, number};
    if (REDUCED_RANK > 1) {
        division span = divide(number, pieces);
        piece.start += span_offset(params, span.quotient);
        piece.span_position = span.quotient * (count_type)INNER_REDUCED_AXIS(params).length.value;
        piece.number = span.remainder;
    }
    return piece;
}

/* Loads line `number` of the row, and gives its position. */
FUNCTION count_type load_line(const reduce_params *params, const element_bits *row,
                              count_type number, element_line *line) {
    span_piece piece = find_piece(params, row, number, params->span_lines);
    unsigned head = head_length(piece.start);
    long long pitch = LINE == 1 ? INNER_REDUCED_AXIS(params).stride : 1;
    const element_line *lines = (const element_line *)(piece.start + head);
    *line = warp_load_readonly(lines + (long long)piece.number * pitch);
    return piece.span_position + head + piece.number * LINE;
}

/* Absorbs `count` lines of one thread, which lie GROUP lines apart. */
FUNCTION state absorb_lines(state folded, const element_line *lines, int count,
                            count_type position) {
    element_bits elements[UNROLL * LINE];
    UNROLLED
    for (int i = 0; i < count; i++)
        unpack(lines[i].at, LINE, elements + i * LINE);
    tile unpacked = {elements, count * LINE, LINE, (index_lanes)position, GROUP * LINE};
    return absorb(folded, unpacked);
}

/* Parts take turns at chunks of UNROLL lines for each thread, all loaded before any is used. */
FUNCTION state fold_lines(const reduce_params *params, const element_bits *row, count_type member,
                          count_type part, count_type parts) {
    const count_type line_count = (count_type)params->line_count;
    /* Positions jump unevenly between spans, which a tile cannot describe. */
    const int tile_lines = ORDERED && REDUCED_RANK > 1 ? 1 : UNROLL;
    /* A chunk of several tiles must still lengthen a rounding chain by one. */
    const bool folds_apart = ROUNDS && (tile_lines < UNROLL || UNROLL * LINE > MAX_TILE);
    element_line lines[UNROLL];
    count_type positions[UNROLL];
    state levels[LEVELS];
    cascade_start(levels, 1);

    /* A group's threads leave the loop together, so a last, partial chunk is one trip to memory. */
    count_type chunk_start = part * (GROUP * UNROLL);
    for (count_type steps = 1; chunk_start + GROUP * UNROLL <= line_count; steps++) {
        UNROLLED
        for (int i = 0; i < UNROLL; i++)
            positions[i] = load_line(params, row, chunk_start + member + i * GROUP, lines + i);
        state chunk = folds_apart ? identity() : levels[0];
        UNROLLED
        for (int i = 0; i < UNROLL; i += tile_lines)
            chunk = absorb_lines(chunk, lines + i, tile_lines, positions[i]);
        levels[0] = folds_apart ? merge(levels[0], chunk) : chunk;
        cascade_carry(levels, 1, steps);
        chunk_start += parts * (GROUP * UNROLL);
    }

    const int most_left = GROUP > 1 ? UNROLL : UNROLL - 1;
    const count_type first = chunk_start + member;
    if (first < line_count) {
        UNROLLED
        for (int i = 0; i < most_left; i++)
            if (first + i * GROUP < line_count)
                positions[i] = load_line(params, row, first + i * GROUP, lines + i);
        UNROLLED
        for (int i = 0; i < most_left; i++)
            if (first + i * GROUP < line_count)
                levels[0] = absorb_lines(levels[0], lines + i, 1, positions[i]);
    }
    return cascade_total(levels, 1);
}

/* Edges are the elements before and after each span's whole lines. A thread loads a batch of them
 * at once: all of its share of one span's, if they are few enough. */
enum {
    SPAN_EDGE_SHARE = (LINE * ALIGNED_LINES + LINE - 1) / GROUP + 1,
    /* A power of two, so that it divides CASCADE_RADIX. */
    EDGE_BATCH = REDUCED_RANK > 1      ? 4
                 : SPAN_EDGE_SHARE > 4 ? 8
                 : SPAN_EDGE_SHARE > 2 ? 4
                                       : SPAN_EDGE_SHARE
};

FUNCTION span_piece find_edge(const reduce_params *params, const element_bits *row,
                              count_type edge) {
    span_piece piece = find_piece(params, row, edge, params->span_edges);
    if (piece.number >= head_length(piece.start))
        piece.number += (count_type)params->span_lines.value * LINE;
    return piece;
}

FUNCTION void load_edges(const reduce_params *params, const element_bits *row, count_type first,
                         count_type step, element_bits *batch) {
    UNROLLED
    for (int i = 0; i < EDGE_BATCH; i++)
        if (first + i * step < (count_type)params->edge_count) {
            span_piece piece = find_edge(params, row, first + i * step);
            batch[i] = warp_load_readonly(piece.start + piece.number);
        }
}

/* Folds edges first, first + step, ..., whose first batch is loaded. */
FUNCTION state fold_edges(const reduce_params *params, const element_bits *row, count_type first,
                          count_type step, element_bits *batch) {
    const bool one_batch = REDUCED_RANK == 1 && (int)EDGE_BATCH >= (int)SPAN_EDGE_SHARE;
    state levels[LEVELS];
    cascade_start(levels, 1);
    for (count_type steps = 0;;) {
        UNROLLED
        for (int i = 0; i < EDGE_BATCH; i++, first += step)
            if (first < (count_type)params->edge_count) {
                span_piece piece = find_edge(params, row, first);
                index_lanes position = (index_lanes)(piece.span_position + piece.number);
                levels[0] = absorb(levels[0], spaced_tile(batch + i, 1, position, 0));
            }
        if (one_batch)
            return levels[0];
        if (first >= (count_type)params->edge_count)
            return cascade_total(levels, 1);
        load_edges(params, row, first, step, batch);
        cascade_carry(levels, 1, steps += EDGE_BATCH);
    }
}

/* This thread's share of one part of an output's row. Its first edges travel with its lines. */
FUNCTION state thread_fold(const reduce_params *params, count_type output, count_type part,
                           count_type parts) {
    const element_bits *row = input_of(params) + kept_place(params, output).input;
    count_type member = warp_thread_index() % GROUP;
    count_type first_edge = part * GROUP + member;
    bool has_edges = LINE > 1 && first_edge < (count_type)params->edge_count;
    element_bits edges[EDGE_BATCH];
    if (has_edges)
        load_edges(params, row, first_edge, parts * GROUP, edges);
    state folded = fold_lines(params, row, member, part, parts);
    if (has_edges)
        folded = merge(folded, fold_edges(params, row, first_edge, parts * GROUP, edges));
    return folded;
}

/* Blocks stride over the work, so there may be more of it than a grid holds. */
#define FOR_BLOCK_WORK(number, count, each)                           \
    for (count_type number = (count_type)warp_block_index() * (each); \
         number < (count_type)(count); number += (count_type)warp_grid_blocks() * (each))

#endif
