#include "data/element.h"
#include "support/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

warp_status number_parse(const char *text, number *value) {
    const char *digits = text + (text[0] == '-');
    bool whole = digits[0] && !digits[strspn(digits, "0123456789")];
    const char *word = text[0] == '+' ? text + 1 : digits;
    bool infinite = !strcasecmp(word, "inf") || !strcasecmp(word, "infinity");
    if (!whole && !infinite && strcasecmp(text, "nan") != 0)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "\"%.64s\" is not \"nan\", \"inf\", \"-inf\", \"-0\" or a whole number",
                         text);
    *value = strtold(text, NULL);
    if (whole && (*value < INT64_MIN || *value > UINT64_MAX))
        return warp_fail(WARP_INVALID_ARGUMENT, "\"%.64s\" does not fit in 64 bits", text);
    return WARP_OK;
}

bool number_format(number value, char text[NUMBER_TEXT_BYTES]) {
    bool long_whole = fabsl(value) > 0x1p53L && value >= INT64_MIN && value <= UINT64_MAX;
    if (long_whole || (value == 0 && signbit(value))) {
        snprintf(text, NUMBER_TEXT_BYTES, "%.0Lf", value);
        return false;
    }
    snprintf(text, NUMBER_TEXT_BYTES, "%.*s", NUMBER_TEXT_BYTES - 1,
             format_exact((double)value).text);
    return isfinite(value);
}

number number_of_element(element_bits bits, warp_dtype dtype) {
    if (dtype == WARP_I64)
        return (int64_t)bits;
    return dtype == WARP_U64 ? (number)bits : double_of_element(format_of(dtype), bits);
}

/* Rounding to odd first keeps a second, narrower rounding correct. */
static double round_to_odd(number value) {
    double nearest = (double)value;
    element_bits bits = bits_of_double(nearest);
    if (!isfinite(nearest))
        return nearest;
    return double_of_bits((bits - (fabsl(value) < fabs(nearest))) | (nearest != value));
}

static element_bits saturate(const element_format *format, number value) {
    element_bits lowest = element_lowest(format), highest = element_highest(format);
    if (isnan(value))
        return 0;
    if (value <= number_of_element(lowest, format->dtype))
        return lowest;
    if (value >= number_of_element(highest, format->dtype))
        return highest;
    return value < 0 ? (element_bits)(int64_t)value & format->mask : (element_bits)value;
}

element_bits number_to_element(number value, warp_dtype dtype) {
    const element_format *format = format_of(dtype);
    if (is_float(format))
        return element_of_double(format, dtype == WARP_F64 ? (double)value : round_to_odd(value));
    return dtype == WARP_BOOL ? value != 0 : saturate(format, value);
}

element_bits element_convert(element_bits bits, warp_dtype from, warp_dtype to) {
    const element_format *source = format_of(from), *target = format_of(to);
    if (!is_float(source) && !is_float(target))
        return element_of_whole(target, (int64_t)whole_of_element(source, bits));
    if (is_float(source) && is_float(target))
        return element_of_double(target, double_of_element(source, bits));
    return number_to_element(number_of_element(bits, from), to);
}
