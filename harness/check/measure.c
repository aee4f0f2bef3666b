#include "check/judge.h"

static double ulp_at(const element_format *format, double value) {
    if (!is_float(format))
        return 1;
    double binade = double_of_bits(bits_of_double(value) & bits_of_double(INFINITY));
    double spacing = (binade < format->largest ? binade : format->largest) * format->epsilon;
    return spacing > format->smallest ? spacing : format->smallest;
}

static bool is_allowed_overflow(warp_dtype dtype, unsigned also, element_bits got) {
    return (also & IS_NAN && got == number_to_element(NAN, dtype)) ||
           (also & IS_PLUS_INF && got == number_to_element(INFINITY, dtype)) ||
           (also & IS_MINUS_INF && got == number_to_element(-INFINITY, dtype));
}

/* Whether some value from low to high converts to `got`. Every conversion but bool's keeps order,
 * and a NaN ranks beyond both infinities, so it lies between no two numbers. */
static bool is_in_range(const element_format *format, const reference *answer, element_bits got) {
    if (format->kind == WARP_KIND_BOOL)
        return got == 0 ? answer->low <= 0 && answer->high >= 0
                        : got == 1 && (answer->low != 0 || answer->high != 0);
    uint64_t rank = element_rank(format, got);
    return rank >= element_rank(format, number_to_element(answer->low, format->dtype)) &&
           rank <= element_rank(format, number_to_element(answer->high, format->dtype));
}

static measure measure_exact(const element_format *format, element_bits wanted, element_bits got) {
    if (got == wanted)
        return (measure){.right = true, .ulp = 1};
    number value = number_of_element(wanted, format->dtype);
    double error = (double)fabsl(number_of_element(got, format->dtype) - value);
    return (measure){false, isnan(error) ? INFINITY : error, 0, ulp_at(format, (double)value)};
}

measure measure_output(const element_format *result, const reference *answer, element_bits got) {
    if (answer->exact)
        return measure_exact(result, answer->bits, got);
    if (answer->also && is_allowed_overflow(result->dtype, answer->also, got))
        return measure_exact(result, got, got);
    if (!(answer->low < answer->high))
        return measure_exact(result, number_to_element(answer->value, result->dtype), got);

    number value = number_of_element(got, result->dtype);
    double below = (double)(answer->value - answer->low);
    double above = (double)(answer->high - answer->value);
    double ulp = ulp_at(result, (double)answer->value), own_ulp = ulp_at(result, (double)value);
    double rounding = is_float(result) ? (ulp > own_ulp ? ulp : own_ulp) / 2 : 1;
    measure size = {.error = (double)fabsl(value - answer->value),
                    .bound = (below > above ? below : above) + rounding,
                    .ulp = ulp};
    /* Nearly every output is so well inside the range that its ends need no converting. */
    double inside = (below < above ? below : above) + (ulp < own_ulp ? ulp : own_ulp) / 2;
    size.right = (is_float(result) && value != 0 && size.error < inside * (1 - 0x1p-20)) ||
                 is_in_range(result, answer, got);
    /* Right, yet far from the reference: the result type cannot hold it. */
    if (size.right && !(size.error <= size.bound && isfinite(size.error)))
        return measure_exact(result, got, got);
    if (isnan(size.error))
        size.error = INFINITY;
    return size;
}
