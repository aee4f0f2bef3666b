/* Elements in the order that extrema use: -0 below +0, and NaN above all else. Reversed, the least
 * element ranks highest, with NaN still on top, so minima are maxima too.
 *
 *   rank_of, rank_element  into the order and back
 *   RANK_LOWEST            no element ranks below it
 *   rank_higher            the higher of two
 *   rank_level             for positions, where the zeros are equal and so are all NaNs
 *   RANK_BEATS             compares levelled ranks */
#ifndef REDUCE_RANK_H
#define REDUCE_RANK_H

#if ELEMENT_KIND == KIND_FLOAT && HAS_FLOAT_MAXIMUM && ELEMENT_BYTES <= 4

typedef f32_lanes rank_lanes;
#define RANK_LOWEST (-f32_from_bits(SPLAT(u32_lanes, INFINITY_BITS(f32))))
#define rank_higher f32_maximum
#define rank_level(rank) (rank)
#define RANK_BEATS(a, b) (!((a) <= (b)) & ((b) == (b)))

FUNCTION rank_lanes rank_of(element_bits element, bool reversed) {
    return reversed ? -OF(ELEMENT, decode)(element) : OF(ELEMENT, decode)(element);
}

FUNCTION element_bits rank_element(rank_lanes rank, bool reversed) {
    return OF(ELEMENT, encode)(reversed ? -rank : rank);
}

#else

#if ELEMENT_KIND == KIND_FLOAT

/* Flipping a negative float's magnitude orders its bits as a signed integer, with NaNs at both
 * ends. Subtracting their number then wraps the low ones round to the top. */
typedef OF(signed, ELEMENT_BYTES) rank_lanes;
#define RANK_LOWEST SPLAT(rank_lanes, SIGN_BIT(ELEMENT))
#define NAN_COUNT FRACTION_MASK(ELEMENT)

FUNCTION element_bits flip_negatives(element_bits bits) {
    element_bits negative = (element_bits)((rank_lanes)bits >> (8 * ELEMENT_BYTES - 1));
    return bits ^ (negative & SPLAT(element_bits, SIGN_BIT(ELEMENT) - 1));
}

FUNCTION rank_lanes rank_of(element_bits element, bool reversed) {
    element_bits ordered = flip_negatives(element);
    return (rank_lanes)((reversed ? ~ordered : ordered) - SPLAT(element_bits, NAN_COUNT));
}

FUNCTION element_bits rank_element(rank_lanes rank, bool reversed) {
    element_bits ordered = (element_bits)rank + SPLAT(element_bits, NAN_COUNT);
    return flip_negatives(reversed ? ~ordered : ordered);
}

FUNCTION rank_lanes rank_level(rank_lanes rank) {
    rank_lanes zero = SPLAT(rank_lanes, -NAN_COUNT);
    rank = SMALLER(rank, SPLAT(rank_lanes, INFINITY_BITS(ELEMENT) - NAN_COUNT + 1));
    return SELECT(rank == zero - 1, zero, rank);
}

#else

#if ELEMENT_KIND == KIND_SIGNED
typedef signed_word rank_lanes;
#define RANK_LOWEST SPLAT(rank_lanes, -SIGN_BIT(ELEMENT))
#else
typedef unsigned_word rank_lanes;
#define RANK_LOWEST SPLAT(rank_lanes, 0)
#endif
#define rank_level(rank) (rank)

FUNCTION rank_lanes rank_of(element_bits element, bool reversed) {
    OF(ELEMENT, value) value = OF(ELEMENT, decode)(element);
    return CONVERT(rank_lanes, reversed ? (OF(ELEMENT, value)) ~value : value);
}

FUNCTION element_bits rank_element(rank_lanes rank, bool reversed) {
    return CONVERT(element_bits, reversed ? ~rank : rank);
}

#endif

#define RANK_BEATS(a, b) ((a) > (b))

FUNCTION rank_lanes rank_higher(rank_lanes a, rank_lanes b) {
    return LARGER(a, b);
}

#endif

FUNCTION rank_lanes tile_rank(tile elements, bool reversed) {
    rank_lanes best = rank_of(elements.at[0], reversed);
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        best = rank_higher(best, rank_of(elements.at[j], reversed));
    return best;
}

#endif
