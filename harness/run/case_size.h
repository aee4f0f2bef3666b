#ifndef HARNESS_CASE_SIZE_H
#define HARNESS_CASE_SIZE_H

#include "config/case.h"

/* The elements that one call takes in; one that several indices share counts for each. */
static inline double case_element_count(const bench_case *bench) {
    double rows = bench->problem.segmented ? 1 : (double)bench->info.output_count;
    return rows * (double)bench->info.reduced_count;
}

#endif
