/* The interface of a shared library that reduce-bench checks and times like its own strategies: the
 * CUB and rocPRIM peers, or a library of yours. It needs no linking; the program supplies the
 * functions of reduce.h and warp_runtime.h. */
#ifndef REDUCE_PEER_H
#define REDUCE_PEER_H

#include <reduce.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct peer_plan_info {
    char description[256]; /* the library, its version and the call used */
    bool repeatable;       /* both as in reduce_plan_info */
    int64_t extra_chain;
} peer_plan_info;

/* Failures go through warp_fail; UNSUPPORTED_FEATURE declines a problem. Buffers and streams are as
 * in reduce_execute. */
typedef struct peer_calls {
    warp_status (*create)(warp_device *device, const reduce_problem *problem, void **plan,
                          peer_plan_info *info);
    warp_status (*execute)(void *plan, const void *input, void *const *outputs, warp_stream stream);
    void (*destroy)(void *plan);
    /* Optional: does the slow compiling for a later `create`, which may time calls and so wants a
     * quiet device. This leaves the device alone, and may run on many threads at once. */
    warp_status (*compile)(warp_device *device, const reduce_problem *problem);
    /* Optional: takes the place of `execute` with segments. Without it those cases are skipped. */
    warp_status (*execute_segments)(void *plan, const void *input, const int64_t *offsets,
                                    void *const *outputs, warp_stream stream);
    /* Optional: takes the place of `create`, and gets the case's constants too. A library of your
     * own that lacks it skips the cases that have any. */
    warp_status (*create_with_constants)(warp_device *device, const reduce_problem *problem,
                                         const reduce_constant *constants, size_t constant_count,
                                         void **plan, peer_plan_info *info);
} peer_calls;

/* The library defines this. */
__attribute__((visibility("default"))) extern const peer_calls reduce_bench_peer;
#define PEER_SYMBOL "reduce_bench_peer"

#ifdef __cplusplus
}
#endif
#endif
