/* Reading the offsets of ragged rows. */
#ifndef REDUCE_SEGMENTS_ROWS_H
#define REDUCE_SEGMENTS_ROWS_H

#include "ragged.h"

#if WIDE_COUNTS
typedef long long extent; /* a number of rows or of elements */
#else
typedef int extent;
#endif

FUNCTION extent clamped(extent value, extent lowest, extent highest) {
    value = value > lowest ? value : lowest;
    return value < highest ? value : highest;
}

/* Offsets are little-endian, so a narrow extent is their first half. */
FUNCTION const extent *offset_address(const reduce_params *params, extent row) {
    return (const extent *)(params->offsets + row);
}

FUNCTION extent inside_input(const reduce_params *params, extent offset) {
    const count_type length = (count_type)params->reduced_count;
    return (extent)((count_type)offset < length ? (count_type)offset : length);
}

#endif
