/* Numbers that hold any element exactly, and the conversions between them and elements. */
#ifndef HARNESS_NUMBER_H
#define HARNESS_NUMBER_H

#include <float.h>
#include <warp_runtime.h>

typedef long double number;
_Static_assert(LDBL_MANT_DIG >= 64, "a number must hold every f64, i64 and u64");

/* An element's bytes, zero-extended. */
typedef uint64_t element_bits;

enum { NUMBER_TEXT_BYTES = 40 };

/* Reads what JSON has no number for: "nan", "inf", "-inf", "-0" and decimal integers from -2^63 to
 * 2^64 - 1; "NaN" and "+Infinity" too. Anything else is INVALID_ARGUMENT. */
warp_status number_parse(const char *text, number *value);
/* Writes text that gives `value` back. True if it is a JSON number, false if JSON must quote it. */
bool number_format(number value, char text[NUMBER_TEXT_BYTES]);

number number_of_element(element_bits bits, warp_dtype dtype);
/* Floats round to nearest even, and every NaN becomes the positive quiet one. Integers truncate and
 * saturate, with NaN giving 0. A bool is whether the value is not zero. */
element_bits number_to_element(number value, warp_dtype dtype);
/* As above, except that an integer wraps into another integer type. */
element_bits element_convert(element_bits bits, warp_dtype from, warp_dtype to);

#endif
