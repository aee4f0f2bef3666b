/* Defines CONVERSION, from a FROM_value to a TO_value. Include it once for each conversion.
 *
 * To a float it rounds to nearest even, though a half is left for T_encode or T_round to finish.
 * From a float to an integer it truncates and saturates, and NaN gives 0. Between integers it
 * wraps. To bool, anything but zero is true. */

FUNCTION OF(TO, value) CONVERSION(OF(FROM, value) value) {
    typedef OF(FROM, value) from;
    typedef OF(TO, value) to;
#if OF(TO, KIND) == KIND_BOOL
    return SELECT(value != SPLAT(from, 0), SPLAT(to, 1), SPLAT(to, 0));
#elif OF(FROM, KIND) == KIND_FLOAT && OF(TO, KIND) != KIND_FLOAT
    const unsigned long long lowest = OF(TO, KIND) == KIND_SIGNED ? SIGN_BIT(TO) : 0;
    from below = SPLAT(from, -(double)lowest);
    from above = SPLAT(from, 2.0 * (double)SIGN_BIT(TO) - (double)lowest);
    to inside = CONVERT(to, SELECT((value > below) & (value < above), value, SPLAT(from, 0)));
    inside = SELECT(value <= below, SPLAT(to, lowest), inside);
    return SELECT(value >= above, SPLAT(to, lowest - 1), inside);
#elif OF(TO, KIND) == KIND_FLOAT && OF(TO, BYTES) == 2 && OF(FROM, BYTES) > 2 && \
    OF(FROM, KIND) != KIND_FLOAT
#if OF(FROM, BYTES) == 8 /* round to odd first, where f64 would round */
    from sticky = ((value & 0xfff) + 0xfff) & 0x1000;
    from odd = (value & ~SPLAT(from, 0xfff)) | sticky;
    from high = value >> 52;
    value = SELECT((high != SPLAT(from, 0)) & (high != SPLAT(from, -1)), odd, value);
#endif
    return (to)f64_to_odd_f32(CONVERT(f64_lanes, (from)value));
#elif OF(TO, KIND) == KIND_FLOAT && OF(TO, BYTES) == 2 && OF(FROM, BYTES) == 8
    return (to)f64_to_odd_f32((from)value);
#elif OF(TO, KIND) == KIND_FLOAT && OF(FROM, KIND) != KIND_FLOAT && OF(FROM, BYTES) < 4
    return CONVERT(to, CONVERT(i32_lanes, (from)value)); /* the one that has an instruction */
#else
    return CONVERT(to, (from)value);
#endif
}

#undef CONVERSION
#undef FROM
#undef TO
