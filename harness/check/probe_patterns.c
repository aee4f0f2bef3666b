#include "check/probe.h"

#include "data/random.h"

enum { PALETTE_SHIFT = 59, MARKED_END = 64 };
_Static_assert(PALETTE_SIZE == UINT64_C(1) << (64 - PALETTE_SHIFT), "a shift indexes a palette");

static uint64_t key_of_row(const probe *design, const row_part *part) {
    return random_at(design->key, part->row);
}

static element_bits pick(const element_bits *palette, uint64_t row_key, int64_t column) {
    return palette[(row_key + (uint64_t)column * GOLDEN_STEP) >> PALETTE_SHIFT];
}

static int64_t place_needle(const probe *design, needle_place place, const row_part *part) {
    int64_t length = part->row_length;
    if (place == NEEDLE_FIRST || place == NEEDLE_NOWHERE)
        return 0;
    if (place == NEEDLE_LAST)
        return length - 1;

    /* Enough rows put a needle in every column. */
    if (part->row_count >= length * design->rows.count)
        return part->row / design->rows.count % length;
    if (place == NEEDLE_ANYWHERE && part->row_count > HUNT_MAX_ROWS &&
        part->row / design->rows.count < SEAM_COUNT)
        return seam_column(part->row / design->rows.count, length);
    return random_below(key_of_row(design, part),
                        place == NEEDLE_ONWARDS ? length - length / 4 : length);
}

void fill_menu(const void *settings, const row_part *part, element_bits *restrict bits) {
    const probe *design = settings;
    const menu *rows = &design->rows;
    const recipe *row =
        &rows->recipes[rows->count > 1 ? (rows->first + part->row) % rows->count : 0];
    uint64_t key = key_of_row(design, part);
    int64_t first = place_needle(design, row->place, part);
    uint64_t more = row->place == NEEDLE_ONWARDS ? (uint64_t)part->row_length : 0;
    int64_t opposite =
        row->place == NEEDLE_AND_OPPOSITE ? random_below(key * GOLDEN_STEP, part->row_length) : -1;
    for (int i = 0; i < part->columns->count; i++)
        bits[i] = pick(row->palette, key, edge_index(part->columns, i));
    for (int i = 0; row->place != NEEDLE_NOWHERE && i < part->columns->count; i++) {
        int64_t column = edge_index(part->columns, i);
        if ((uint64_t)(column - first) <= more)
            bits[i] = row->needle;
        else if (column == opposite)
            bits[i] = element_negated(part->format, row->needle);
    }
}

/* Between the ends, a column is marked when a 64-bit phase, advanced by a fixed step for each
 * column, wraps. That spreads exactly the wanted number evenly, from a start of the row's own. */
void fill_marked(const void *settings, const row_part *part, element_bits *restrict bits) {
    const probe *design = settings;
    const marking *marked = &design->marked;
    uint64_t key = key_of_row(design, part);
    int64_t count =
        lesser(marked->count, divide_up(part->row_length, greater(marked->sparseness, 1)));
    int64_t tail = lesser(MARKED_END, (count + 3) / 4), head = lesser(tail, count - tail);
    int64_t middle = part->row_length - head - tail, wanted = count - head - tail;
    uint64_t step = 0, phase = key >> 1;
    if (wanted > 0 && wanted < middle)
        step = (uint64_t)((((__uint128_t)wanted << 64) + (uint64_t)middle - 1) / (uint64_t)middle);
    phase += key & 1 ? UINT64_MAX / 2 - (uint64_t)middle : 0;
    for (int i = 0; i < part->columns->count; i++) {
        int64_t column = edge_index(part->columns, i);
        uint64_t within = (uint64_t)(column - head);
        bool is_mark =
            wanted >= middle || within >= (uint64_t)middle || phase + (within + 1) * step < step;
        bits[i] = pick(is_mark ? marked->marks : marked->background, key, column);
    }
}

/* A random walk that starts at 0, ends near it, and is odd at odd steps and even at even ones. */
static int64_t level_at(uint64_t key, int64_t step, int64_t length, int64_t reach) {
    int64_t parity = step & 1;
    reach = step == length ? lesser(reach, 15) : reach;
    int64_t level =
        2 * (random_below(random_at(key, step), 2 * reach + 1 - parity) - reach) + parity;
    return step == 0 ? 0 : level;
}

/* The walk's steps. None is 0, a whole row adds up to little, and any part of it to a random sum.
 */
void fill_balanced(const void *settings, const row_part *part, element_bits *restrict bits) {
    const probe *design = settings;
    uint64_t key = key_of_row(design, part);
    int64_t reach = (design->amplitude + 1) / 4, known_step = -1, known_level = 0;
    for (int i = 0; i < part->columns->count; i++) {
        int64_t step = edge_index(part->columns, i);
        int64_t from =
            step == known_step ? known_level : level_at(key, step, part->row_length, reach);
        known_step = step + 1;
        known_level = level_at(key, known_step, part->row_length, reach);
        bits[i] = element_of_whole(part->format, known_level - from);
    }
}

/* 3 or 5 modulo 8, so that no element is neutral to a wrapping sum or product. */
void fill_odd(const void *settings, const row_part *part, element_bits *restrict bits) {
    const probe *design = settings;
    uint64_t key = key_of_row(design, part);
    for (int i = 0; i < part->columns->count; i++) {
        uint64_t random = random_at(key, edge_index(part->columns, i));
        uint64_t odd =
            (random >> 8 & (uint64_t)design->amplitude & ~UINT64_C(7)) + 3 + (random & 2);
        bits[i] = element_of_whole(part->format,
                                   (int64_t)(part->format->sign && random & 1 ? -odd : odd));
    }
}
