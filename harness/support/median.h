#ifndef HARNESS_MEDIAN_H
#define HARNESS_MEDIAN_H

#include <stddef.h>

typedef struct median_estimate {
    double median, low, high;
} median_estimate;

/* The median and a 95% interval for it, from order statistics, so for any distribution. Below 6
 * samples no such interval exists, and it is their whole range. Of no samples, all are NaN. */
median_estimate median_with_interval(const double *samples, size_t count);

void sort_doubles(double *values, size_t count);

#endif
