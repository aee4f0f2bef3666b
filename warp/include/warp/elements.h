/* Arithmetic on the elements of packed words. An element is handled as its bits, zero-extended. */
#ifndef WARP_ELEMENTS_H
#define WARP_ELEMENTS_H

WARP_INTERNAL warp_u64 warp_all_bits(warp_form form) {
    return ~(warp_u64)0 >> (64 - 8 * form.element_bytes);
}

WARP_INTERNAL warp_u64 warp_top_bit(warp_form form) {
    return (warp_u64)1 << (8 * form.element_bytes - 1);
}

WARP_INTERNAL bool warp_is_float(warp_form form) {
    return form.number >= WARP_NUMBER_F16;
}

WARP_INTERNAL warp_u64 warp_get_element(const warp_u32 *words, warp_form form, warp_u32 index) {
    const warp_u32 byte = index * form.element_bytes;
    if (form.element_bytes == 8)
        return words[byte / 4] | (warp_u64)words[byte / 4 + 1] << 32;
    return words[byte / 4] >> byte % 4 * 8 & (warp_u32)warp_all_bits(form);
}

/* Keeps as many of the low bits as fit. */
WARP_INTERNAL void warp_set_element(warp_u32 *words, warp_form form, warp_u32 index,
                                    warp_u64 bits) {
    const warp_u32 byte = index * form.element_bytes;
    const warp_u32 field = (warp_u32)warp_all_bits(form) << byte % 4 * 8;
    words[byte / 4] = (words[byte / 4] & ~field) | ((warp_u32)bits << byte % 4 * 8 & field);
    if (form.element_bytes == 8)
        words[byte / 4 + 1] = (warp_u32)(bits >> 32);
}

WARP_INTERNAL void warp_fill_elements(warp_u32 *words, warp_form form, warp_u64 bits) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < form.elements; i++)
        warp_set_element(words, form, i, bits);
}

WARP_INTERNAL void warp_copy_words(warp_u32 *to, const warp_u32 *from, warp_u32 count) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < count; i++)
        to[i] = from[i];
}

/* For f16, bf16 and f32. */
WARP_INTERNAL warp_f32 warp_widen_element(warp_form form, warp_u64 bits) {
    const warp_f16 half = {(warp_u16)bits};
    if (form.number == WARP_NUMBER_F16)
        return warp_f16_to_f32(half);
    return warp_f32_from_bits((warp_u32)bits << (form.number == WARP_NUMBER_BF16 ? 16 : 0));
}

WARP_INTERNAL warp_u64 warp_narrow_element(warp_form form, warp_f32 value) {
    return form.number == WARP_NUMBER_F16    ? warp_f32_to_f16(value).bits
           : form.number == WARP_NUMBER_BF16 ? warp_f32_to_bf16(value).bits
                                             : warp_f32_bits(value);
}

WARP_INTERNAL warp_u64 warp_one_element(warp_form form) {
    return form.number == WARP_NUMBER_F64    ? 0x3ff0000000000000u
           : form.number == WARP_NUMBER_F32  ? 0x3f800000u
           : form.number == WARP_NUMBER_BF16 ? 0x3f80u
           : form.number == WARP_NUMBER_F16  ? 0x3c00u
                                             : 1u;
}

/* -0 is false; NaN and subnormals are true. */
WARP_INTERNAL bool warp_element_is_true(warp_form form, warp_u64 bits) {
    return (warp_is_float(form) ? bits & ~warp_top_bit(form) : bits) != 0;
}

/* XOR with this makes integers of either sign compare as unsigned. */
WARP_INTERNAL warp_u64 warp_order_bias(warp_form form) {
    return form.number == WARP_NUMBER_SIGNED ? warp_top_bit(form) : 0;
}

WARP_INTERNAL warp_u64 warp_combine_integers(warp_form form, warp_op op, warp_u64 a, warp_u64 b) {
    if (op == WARP_OP_SUM)
        return form.number == WARP_NUMBER_BOOL ? a | b : a + b;
    if (op == WARP_OP_PROD)
        return a * b;
    const bool less = (a ^ warp_order_bias(form)) < (b ^ warp_order_bias(form));
    return less == (op == WARP_OP_MIN) ? a : b;
}

WARP_INTERNAL warp_f32 warp_combine_f32(warp_op op, warp_f32 a, warp_f32 b) {
    return op == WARP_OP_SUM    ? a + b
           : op == WARP_OP_PROD ? a * b
           : op == WARP_OP_MIN  ? warp_minimum_f32(a, b)
                                : warp_maximum_f32(a, b);
}

WARP_INTERNAL warp_u64 warp_combine_f64(warp_op op, warp_u64 a_bits, warp_u64 b_bits) {
    const warp_f64 a = warp_f64_from_bits(a_bits), b = warp_f64_from_bits(b_bits);
    if (op == WARP_OP_SUM || op == WARP_OP_PROD)
        return warp_f64_bits(op == WARP_OP_SUM ? a + b : a * b);
    if (a != a || b != b)
        return ~(warp_u64)0 >> 1;
    if (a == b)
        return op == WARP_OP_MIN ? a_bits | b_bits : a_bits & b_bits;
    return (a < b) == (op == WARP_OP_MIN) ? a_bits : b_bits;
}

/* Halves go through f32, which is wide enough for the two roundings to equal one. */
WARP_INTERNAL warp_u64 warp_combine_elements(warp_form form, warp_op op, warp_u64 a, warp_u64 b) {
    if (!warp_is_float(form))
        return warp_combine_integers(form, op, a, b);
    if (form.number == WARP_NUMBER_F64)
        return warp_combine_f64(op, a, b);
    return warp_narrow_element(
        form, warp_combine_f32(op, warp_widen_element(form, a), warp_widen_element(form, b)));
}

WARP_INTERNAL void warp_combine_words(warp_u32 *words, const warp_u32 *other, warp_form form,
                                      warp_op op) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < form.elements; i++)
        warp_set_element(words, form, i,
                         warp_combine_elements(form, op, warp_get_element(words, form, i),
                                               warp_get_element(other, form, i)));
}

/* Equal as numbers, or both NaN. */
WARP_INTERNAL bool warp_elements_tie(warp_form form, warp_u64 a_bits, warp_u64 b_bits) {
    if (!warp_is_float(form))
        return a_bits == b_bits;
    if (form.number == WARP_NUMBER_F64) {
        const warp_f64 a = warp_f64_from_bits(a_bits), b = warp_f64_from_bits(b_bits);
        return a == b || (a != a && b != b);
    }
    const warp_f32 a = warp_widen_element(form, a_bits), b = warp_widen_element(form, b_bits);
    return a == b || (a != a && b != b);
}

#endif
