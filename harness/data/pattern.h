/* Generated data. A pattern gives each element as a function of its position alone. */
#ifndef HARNESS_PATTERN_H
#define HARNESS_PATTERN_H

#include "data/layout.h"

/* The part of one row that lies in a tile. */
typedef struct row_part {
    const element_format *format;
    int64_t row;
    int64_t row_count, row_length; /* axes of stride 0 apart */
    int64_t row_offset;
    const tile_edge *columns;
} row_part;

/* Fills bits[i] for each of part->columns. */
typedef void pattern(const void *settings, const row_part *part, element_bits *restrict bits);

/* Writes every element that the case reads, and no other. */
void pattern_write(const bench_case *bench, pattern *fill, const void *settings, void *storage);

/* The case's own distribution, which must be one. */
void distribution_write(const bench_case *bench, void *storage);

#endif
