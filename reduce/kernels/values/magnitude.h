/* Elements as unsigned integers that order by size. */
#ifndef REDUCE_MAGNITUDE_H
#define REDUCE_MAGNITUDE_H

/* Zero for a zero alone. For floats this is the magnitude's bits, where NaN is above infinity. */
FUNCTION unsigned_word significant_bits(element_bits element) {
    if (ELEMENT_KIND == KIND_FLOAT)
        element &= SPLAT(element_bits, SIGN_BIT(ELEMENT) - 1);
    return CONVERT(unsigned_word, element);
}

FUNCTION unsigned_word magnitude_of(element_bits element) {
#if ELEMENT_KIND == KIND_SIGNED
    unsigned_word value = (unsigned_word)CONVERT(signed_word, OF(ELEMENT, decode)(element));
    return SMALLER(value, -value);
#else
    return significant_bits(element);
#endif
}

FUNCTION truth_bits truth_of(unsigned_word bits) {
    return CONVERT(truth_bits, SMALLER(bits, SPLAT(unsigned_word, 1)));
}

#endif
