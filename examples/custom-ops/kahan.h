/* kahan: a sum that carries its own rounding errors along, so that it survives cancellation. It is
 * like sum. */
#include "values/total.h"

#define kahan_FIELDS(FIELD, op) FIELD(op, total_lanes, sum) FIELD(op, total_lanes, lost)
STATE(kahan);

FUNCTION kahan_state kahan_identity(void) {
    kahan_state none = {SPLAT(total_lanes, 0), SPLAT(total_lanes, 0)};
    return none;
}

/* Knuth's two-sum finds exactly what the addition rounds away. */
FUNCTION kahan_state kahan_add(kahan_state total, total_lanes term) {
    total_lanes sum = total.sum + term;
    total_lanes taken = sum - total.sum;
    total.lost += (total.sum - (sum - taken)) + (term - taken);
    total.sum = sum;
    return total;
}

FUNCTION kahan_state kahan_absorb(kahan_state total, tile elements) {
    UNROLLED
    for (int j = 0; j < elements.count; j++)
        total = kahan_add(total, total_of(elements.at[j]));
    return total;
}

FUNCTION kahan_state kahan_merge(kahan_state a, kahan_state b) {
    a.lost += b.lost;
    return kahan_add(a, b.sum);
}

/* Beside an infinite sum, what was lost is NaN. */
FUNCTION total_result kahan_finish(kahan_state total, counts reduced) {
    (void)reduced;
    return total_finish(SELECT(total.lost == total.lost, total.sum + total.lost, total.sum));
}
