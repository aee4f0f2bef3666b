/* Google Benchmark, for C. */
#ifndef HARNESS_GBENCH_H
#define HARNESS_GBENCH_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gbench_round {
    size_t benchmark_count;
    int repetitions;
    double (*measure_ns)(void *context, size_t benchmark);
    void (*report)(void *context, size_t benchmark, double ns);
    void *context;
} gbench_round;

/* Measures each benchmark `repetitions` times, all in one shuffled order, and reports every single
 * time. Prints nothing and ignores BENCHMARK_* variables. One thread at a time. */
void gbench_run(const gbench_round *round);

#ifdef __cplusplus
}
#endif
#endif
