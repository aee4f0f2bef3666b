/* Folding LANES short ragged rows with one in each lane, so that no lanes need merging. */
#include "cpu/transpose.h"

enum { STRIP = 16 };

/* `chosen` in the lanes where `flags` is not 0. */
FUNCTION state where(signed_word flags, state chosen, state otherwise) {
#define FIELD(member, type, name) \
    chosen.member.name = SELECT(flags == 0, otherwise.member.name, chosen.member.name);
    EACH_FIELD
#undef FIELD
    return chosen;
}

/* Absorbs `count` columns, at `positions`, in the lanes where `flags` is not 0. */
FUNCTION state absorb_where(signed_word flags, state folded, const element_bits *columns, int count,
                            signed_word positions) {
    const tile pieces = spaced_tile(columns, count, RESIZE(index_lanes, positions), 1);
    /* Against the identity, the test for a new leader always goes the same way. */
    return where(flags,
                 ORDERED ? merge(folded, absorb(identity(), pieces)) : absorb(folded, pieces),
                 folded);
}

FUNCTION void load_columns(const row_starts *rows, int at, int count, element_bits *columns) {
    UNROLLED
    for (int done = 0; done < count; done += SIDE)
        load_square(rows, at + done, columns + done);
}

/* Where each row's last `length % unit` elements start. */
FUNCTION row_starts remainders_of(const reduce_params *params, const long long *offsets, int unit) {
    row_starts rows;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows.each[lane] = (const element *)params->input + offsets[lane] +
                          ((offsets[lane + 1] - offsets[lane]) & (SHORT_LENGTH - unit));
    return rows;
}

/* The rows are below SHORT_LENGTH, and `length_bits` is their lengths, joined by or. A row is whole
 * strips, and then a piece for each lower bit of its length. Lanes that lack a strip or a piece
 * still read one, up to SHORT_LENGTH elements past their row. */
FUNCTION state fold_across(const reduce_params *params, const long long *offsets,
                           signed_word lengths, int length_bits) {
    element_bits columns[STRIP];
    state folded = identity();
    if (length_bits >= STRIP) {
        const row_starts rows = remainders_of(params, offsets, SHORT_LENGTH);
        signed_word has_strip = lengths >= STRIP;
        for (int at = 0; ANY_LANE(has_strip); at += STRIP) {
            prefetch(rows.each[0], params->ahead + at * LANES, STRIP * LANES);
            load_columns(&rows, at, STRIP, columns);
            folded = absorb_where(has_strip, folded, columns, STRIP, SPLAT(signed_word, at));
            has_strip = lengths - SPLAT(signed_word, at + STRIP) >= STRIP;
        }
    }
    UNROLLED
    for (int bit = 1; bit <= __builtin_ctz(STRIP); bit++) {
        const int size = STRIP >> bit;
        /* The pieces below a square's side come from one square, and move up in it. */
        if (size >= SIDE ? length_bits & size : 2 * size == SIDE && length_bits % SIDE) {
            const row_starts rows = remainders_of(params, offsets, 2 * size);
            load_columns(&rows, 0, size, columns);
        }
        if (!(length_bits & size))
            continue;
        const signed_word has_piece = lengths & SPLAT(signed_word, size);
        folded =
            absorb_where(has_piece, folded, columns, size, lengths & SPLAT(signed_word, -2 * size));
        UNROLLED
        for (int j = 0; size < SIDE && j < size - 1; j++)
            columns[j] = SELECT(has_piece == 0, columns[j], columns[j + size]);
    }
    return folded;
}
