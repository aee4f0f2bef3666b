/* Probes for top-k, in which the order of a row works against a kernel's thresholds and queues. */
#include "check/probe.h"

#include "data/random.h"

/* Ordinary values in their order, as ranks: `count` of them from `lowest`. */
typedef struct scale {
    uint64_t lowest, count;
} scale;

static scale scale_of(const element_format *format) {
    if (!is_float(format))
        return (scale){0, format->kind == WARP_KIND_BOOL ? 2 : format->mask / 2 + 1};
    uint64_t lowest = element_rank(format, element_of_double(format, 0x1p-10));
    return (scale){lowest, element_rank(format, element_of_double(format, 0x1p10)) - lowest};
}

/* The value at a `height` from 0 to 2^64. Integers straddle the middle of their range. */
static element_bits element_at_height(const element_format *format, scale values, uint64_t height) {
    uint64_t rank = values.lowest + (uint64_t)((__uint128_t)height * values.count >> 64);
    bool is_integer = !is_float(format) && format->kind != WARP_KIND_BOOL;
    return element_of_rank(format, rank + (is_integer ? values.count / 2 : 0));
}

/* Winners lie in the columns first + i * step, for i below `count`, wrapping round the row. */
typedef struct podium {
    int64_t first, count;
    int step_bits;
} podium;

static podium podium_for(ranking_order order, int64_t places, int64_t length, uint64_t key) {
    podium winners = {.count = lesser(places, length)};
    if (order == RANKED_IN_STEP && length > places)
        winners.step_bits = 63 - __builtin_clzll((uint64_t)(length / places));
    winners.first = order == RANKED_AT_THE_ENDS
                        ? length - winners.count / 2
                        : random_below(key, length - ((winners.count - 1) << winners.step_bits));
    return winners;
}

static bool is_on(const podium *winners, int64_t column, int64_t length) {
    int64_t distance = column - winners->first + (column < winners->first ? length : 0);
    int64_t place = distance >> winners->step_bits;
    return place < winners->count && place << winners->step_bits == distance;
}

void fill_ranked(const void *settings, const row_part *part, element_bits *restrict bits) {
    const probe *design = settings;
    ranking_order order = (ranking_order)((design->ranked.first + part->row) % RANKED_END);
    uint64_t key = random_at(design->key, part->row);
    uint64_t slope = UINT64_MAX / (uint64_t)part->row_length;
    podium winners = podium_for(order, design->ranked.places, part->row_length, key);
    scale values = scale_of(part->format);
    for (int i = 0; i < part->columns->count; i++) {
        int64_t column = edge_index(part->columns, i);
        uint64_t height = (uint64_t)column * slope;
        if (order == RANKED_DESCENDING)
            height = ~height;
        else if (order != RANKED_ASCENDING)
            height = random_at(key, column) >> 1 |
                     (uint64_t)is_on(&winners, column, part->row_length) << 63;
        bits[i] = element_at_height(part->format, values, height);
    }
}

void add_ranking_probes(probe_plan *plan, const question *asked) {
    static const char *const names[] = {[RANKED_ASCENDING] = "an ascending row",
                                        [RANKED_IN_STEP] = "the winners a power of 2 apart",
                                        [RANKED_IN_A_RUN] = "the winners side by side",
                                        [RANKED_AT_THE_ENDS] = "the winners at both ends",
                                        [RANKED_DESCENDING] = "a descending row"};
    int64_t rows = plan->matrix.rows.count;
    for (int64_t first = 0; first < RANKED_END; first += rows)
        probe_add(plan,
                  (probe){rows == 1 ? names[first] : "sorted rows and crowded winners", fill_ranked,
                          .primary = first == 0, .ranked = {first, asked->places}});
}
