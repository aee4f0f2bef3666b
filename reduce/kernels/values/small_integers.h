/* A tile of 8- or 16-bit integers adds up exactly at twice their width, which spares widening each
 * element to the accumulator. */
#ifndef REDUCE_SMALL_INTEGERS_H
#define REDUCE_SMALL_INTEGERS_H

#define SMALL_INTEGERS (ELEMENT_KIND != KIND_FLOAT && ELEMENT_BYTES <= 2)

#if WORD_BYTES == 1
typedef i16_lanes small_sum;
#else
typedef i32_lanes small_sum;
#endif

FUNCTION small_sum small_value(element_bits element) {
    return CONVERT(small_sum, OF(ELEMENT, decode)(element));
}

FUNCTION small_sum small_tile_sum(tile elements, bool of_magnitudes) {
    small_sum sum = SPLAT(small_sum, 0);
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        small_sum value = small_value(elements.at[j]);
        sum += of_magnitudes && ELEMENT_KIND == KIND_SIGNED ? LARGER(value, -value) : value;
    }
    return sum;
}

/* For 8-bit elements. */
FUNCTION i32_lanes byte_tile_squares(tile elements) {
    i32_lanes sum = SPLAT(i32_lanes, 0);
    UNROLLED
    for (int j = 0; j < elements.count; j++) {
        i32_lanes value = CONVERT(i32_lanes, OF(ELEMENT, decode)(elements.at[j]));
        sum += value * value;
    }
    return sum;
}

#endif
