/* Sharing ragged rows evenly. The path runs through each row's elements, and then ROW_WEIGHT steps
 * more for its offset and its results. Shares are equal stretches of it, so they take about the
 * same time whatever the rows' lengths.
 *
 * Offsets are not trusted: whatever they hold, a share lies inside the input and the outputs. */
#include "segments/rows.h"

/* The step at which a row begins. */
FUNCTION long long step_of(extent row, extent offset) {
    return offset + (long long)row * ROW_WEIGHT;
}

/* How much of `total` comes before share `number`. */
FUNCTION long long portion(const reduce_params *params, long long total, unsigned number) {
    const divisor shares = params->segments.shares;
    const long long each = total / shares.value;
    return each * number +
           divide((count_type)(total - each * shares.value) * number, shares).quotient;
}

/* The step at which share `number` begins, given the first offset and the last. */
FUNCTION long long first_step(const reduce_params *params, unsigned number, extent first_offset,
                              extent last_offset) {
    const long long steps = step_of((extent)params->output_count, last_offset) - first_offset;
    return first_offset + portion(params, steps > 0 ? steps : 0, number);
}

/* A point on the path: the rows before `row` have ended, and the elements before `element`. */
typedef struct cut {
    extent row, element;
    extent row_begin; /* the offset of `row` */
} cut;

/* `step` lies in `row`, whose offsets are given. */
FUNCTION cut cut_at(long long step, extent row, extent row_begin, extent row_end) {
    const long long element = step - step_of(row, 0);
    const cut found = {row,
                       (extent)(element < 0         ? 0
                                : element < row_end ? element
                                                    : row_end),
                       row_begin};
    return found;
}

/* Rows begin.row to end.row - 1 end in a share, and row end.row goes on in the next. */
typedef struct share {
    cut begin, end;
} share;

/* Good offsets pass unchanged. Bad ones make no share run backwards, nor take another's time. */
FUNCTION share share_between(const reduce_params *params, cut begin, cut end) {
    end.row = begin.row + clamped(end.row - begin.row, 0, (extent)params->segments.most_rows);
    end.element = begin.element +
                  clamped(end.element - begin.element, 0, (extent)params->segments.most_elements);
    const share own = {begin, end};
    return own;
}
