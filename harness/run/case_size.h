#ifndef HARNESS_CASE_SIZE_H
#define HARNESS_CASE_SIZE_H

#include "config/case.h"

/* The elements that one call takes in; one that several indices share counts for each. */
static inline double case_element_count(const bench_case *bench) {
    double rows = bench->problem.segmented ? 1 : (double)bench->info.output_count;
    return rows * (double)bench->info.reduced_count;
}

/* Its share of a run's time, roughly: 1 for a small case. */
static inline double case_weight(const bench_case *bench) {
    static const double elements_per_weight = 3e7;
    return 1 + case_element_count(bench) / elements_per_weight;
}

#endif
