#include "support/median.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_doubles(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

/* The last index whose sample lies above the true median with a chance of at most 2.5%: the number
 * of samples below the median is binomial. */
static size_t lower_index(size_t count) {
    double log_chance = -(double)count * M_LN2, tail = exp(log_chance);
    size_t index = 0;
    for (; index < count / 2; index++) {
        log_chance += log((double)(count - index) / (double)(index + 1));
        tail += exp(log_chance);
        if (tail > 0.025)
            break;
    }
    return index;
}

median_estimate median_with_interval(const double *samples, size_t count) {
    if (count == 0)
        return (median_estimate){NAN, NAN, NAN};
    double *sorted = memcpy(allocate(count, sizeof *sorted), samples, count * sizeof *sorted);
    sort_doubles(sorted, count);
    size_t lower = lower_index(count);
    median_estimate estimate = {.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                                .low = sorted[lower],
                                .high = sorted[count - 1 - lower]};
    free(sorted);
    return estimate;
}
