/* logsumexp: the largest element so far, and the sum of exponentials relative to it. Once the peak
 * is +inf or NaN, it is the answer and the sum means nothing. */
#include "values/exp_log.h"

#define logsumexp_FIELDS(FIELD, op) FIELD(op, real, peak) FIELD(op, real, sum)
STATE(logsumexp);

FUNCTION logsumexp_state logsumexp_identity(void) {
    logsumexp_state none = {-REAL_INFINITY, REAL_SPLAT(0)};
    return none;
}

/* What is subtracted before exponentiating: never -inf, which would make NaN of -inf. */
FUNCTION real logsumexp_shift(real peak) {
    return SELECT(peak == -REAL_INFINITY, REAL_SPLAT(0), peak);
}

FUNCTION real logsumexp_peak(real peak, tile elements, bool keeps_nan) {
    real highest = real_of(elements.at[0]);
    UNROLLED
    for (int j = 1; j < elements.count; j++)
        highest = keeps_nan ? real_maximum(highest, real_of(elements.at[j]))
                            : LARGER(real_of(elements.at[j]), highest);
    return real_maximum(highest, peak);
}

/* Where a maximum that keeps NaN is dear, a NaN shows in the sum first. */
FUNCTION logsumexp_state logsumexp_absorb(logsumexp_state state, tile elements) {
    real peak = logsumexp_peak(state.peak, elements, HAS_REAL_INSTRUCTIONS);
    real shift = logsumexp_shift(peak);
    real added = REAL_SPLAT(0);
    UNROLLED
    for (int j = 0; j < elements.count; j++)
        added += exp_of_nonpositive(real_of(elements.at[j]) - shift);
    state.sum = real_fma(state.sum, exp_of_nonpositive(state.peak - shift), added);
    if (!HAS_REAL_INSTRUCTIONS && ANY_LANE(added != added))
        peak = logsumexp_peak(peak, elements, true);
    state.peak = peak;
    return state;
}

FUNCTION logsumexp_state logsumexp_merge(logsumexp_state a, logsumexp_state b) {
    real peak = real_maximum(a.peak, b.peak);
    real lower = SMALLER(a.peak, b.peak) - logsumexp_shift(peak);
    a.sum = real_fma(SELECT(a.peak < b.peak, a.sum, b.sum), exp_of_nonpositive(lower),
                     SELECT(a.peak < b.peak, b.sum, a.sum));
    a.peak = peak;
    return a;
}

FUNCTION real_result logsumexp_finish(logsumexp_state state, counts reduced) {
    (void)reduced;
    return real_finish(SELECT(real_abs(state.peak) < REAL_INFINITY,
                              state.peak + log_of_sum(state.sum), state.peak));
}
