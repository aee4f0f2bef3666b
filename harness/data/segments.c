/* Each row draws a weight, and the rows share the elements in proportion. A seed gives the same
 * offsets on every machine, since nothing here depends on how a library rounds. */
#include "data/segments.h"

#include "data/layout.h"
#include "data/random.h"

enum { LONGEST_EMPTY_RUN = 4096, RUNS = 64, MOST_LEFT_OUT = 37 };

typedef struct drawing {
    segments_spec how;
    uint64_t key;
    int64_t rows;
    int64_t begin, end; /* the elements to share */
} drawing;

static bool happens(uint64_t random, double chance) {
    return (double)(random >> 11) < chance * 0x1p53;
}

/* Half of the empty rows come in runs. */
static bool is_drawn_empty(const drawing *draw, int64_t row) {
    double half = draw->how.empty_share / 2;
    if (half == 0 || draw->how.fewest_elements > 0)
        return false;
    int64_t run = row / greater(1, lesser(draw->rows / RUNS, LONGEST_EMPTY_RUN));
    return happens(random_at(draw->key + 1, run), half) ||
           happens(random_at(draw->key + 2, row), half / (1 - half));
}

/* Never 0. The skewed ones follow Zipf's law. */
static int64_t weight_of(const drawing *draw, int64_t row) {
    uint64_t random = random_at(draw->key, row);
    if (draw->how.lengths == LENGTHS_SKEWED)
        return 1 + (INT64_C(1) << 40) / (1 + random_below(random, draw->rows));
    return draw->how.lengths == LENGTHS_UNIFORM ? 1 + random_below(random, 1 << 16) : 1;
}

static void draw_offsets(const drawing *draw, int64_t *offsets) {
    int64_t total = 0, filled = 0;
    for (int64_t row = 0; row < draw->rows; row++) {
        bool is_last_chance = row == draw->rows - 1 && filled == 0;
        int64_t weight = is_drawn_empty(draw, row) && !is_last_chance ? 0 : weight_of(draw, row);
        offsets[row + 1] = weight;
        total += weight;
        filled += weight > 0;
    }
    int64_t elements = draw->end - draw->begin;
    int64_t least = greater(draw->how.fewest_elements, elements >= filled);
    uint64_t spare = (uint64_t)(elements - least * filled), weights = 0;
    int64_t reserved = offsets[0] = draw->begin;
    for (int64_t row = 1; total > 0 && row <= draw->rows; row++) {
        reserved += offsets[row] ? least : 0;
        weights += (uint64_t)offsets[row];
        offsets[row] = reserved + (int64_t)((__uint128_t)spare * weights / (uint64_t)total);
    }
}

static drawing own_drawing(const bench_case *bench) {
    return (drawing){.how = *bench->segments,
                     .key = random_at(~bench->seed, 0),
                     .rows = bench->problem.segment_count,
                     .end = bench->problem.shape[0]};
}

void segments_write(const bench_case *bench, int64_t *offsets) {
    drawing draw = own_drawing(bench);
    if (draw.how.offsets)
        memcpy(offsets, draw.how.offsets, (size_t)(draw.rows + 1) * sizeof *offsets);
    else
        draw_offsets(&draw, offsets);
}

void segments_write_others(const bench_case *bench, int64_t *offsets) {
    drawing draw = own_drawing(bench);
    draw.key = random_at(draw.key, -1);
    draw.how.lengths = draw.how.lengths == LENGTHS_SKEWED ? LENGTHS_UNIFORM : LENGTHS_SKEWED;
    draw.how.empty_share = 0.25;
    int64_t room = lesser((draw.end - draw.how.fewest_elements * draw.rows + 3) / 4, MOST_LEFT_OUT);
    draw.begin += room;
    draw.end -= room / 2;
    draw_offsets(&draw, offsets);
}
