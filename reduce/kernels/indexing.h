/* From flat numbers to offsets. Offsets always have 64 bits; counts have 32 unless WIDE_COUNTS. */

#if WIDE_COUNTS
typedef unsigned long long count_type;
#else
typedef unsigned count_type;
#endif

#define KEPT_AXES(params) ((params)->axes)
#define REDUCED_AXES(params) ((params)->axes + KEPT_RANK)
#define INNER_KEPT_AXIS(params) (KEPT_AXES(params)[KEPT_RANK - 1])
#define INNER_REDUCED_AXIS(params) (REDUCED_AXES(params)[REDUCED_RANK - 1])

typedef struct division {
    count_type quotient, remainder;
} division;

FUNCTION division divide(count_type number, divisor by) {
    division result;
    result.quotient = WIDE_COUNTS ? number / (count_type)by.value
                                  : (count_type)((unsigned long long)number * by.magic >> by.shift);
    result.remainder = number - result.quotient * (count_type)by.value;
    return result;
}

typedef struct place {
    long long input, output;
} place;

/* Where the row-major element `number` of `rank` axes lies. */
FUNCTION place place_of(count_type number, const axis_params *axes, int rank) {
    place found = {0, 0};
    UNROLLED
    for (int axis = rank - 1; axis >= 0; axis--) {
        division split = {0, number};
        if (axis > 0)
            split = divide(number, axes[axis].length);
        found.input += (long long)split.remainder * axes[axis].stride;
        found.output += (long long)split.remainder * axes[axis].output_stride;
        number = split.quotient;
    }
    return found;
}

FUNCTION place kept_place(const reduce_params *params, count_type output) {
    return place_of(output, KEPT_AXES(params), KEPT_RANK);
}

FUNCTION long long reduced_offset(const reduce_params *params, count_type position) {
    return place_of(position, REDUCED_AXES(params), REDUCED_RANK).input;
}

/* A span is one run of the innermost reduced axis. */
FUNCTION long long span_offset(const reduce_params *params, count_type span) {
    return place_of(span, REDUCED_AXES(params), REDUCED_RANK - 1).input;
}

FUNCTION long long fold_of(const reduce_params *params) {
    return FOLDED ? params->fold : 1;
}

/* Of a row of columns, after folding. */
FUNCTION long long row_offset(const reduce_params *params, count_type row) {
    return reduced_offset(params, row) * fold_of(params);
}
