/* The interface of a peer module: another library's reduction, checked and timed like ours. */
#ifndef HARNESS_PEER_H
#define HARNESS_PEER_H

#include <reduce.h>

#ifdef __cplusplus
extern "C" {
#endif

/* X(name, backend); the module is libpeer_<name>.so, beside libreduce. */
#define PEERS(X) X(cub, WARP_CUDA) X(rocprim, WARP_HIP)

typedef struct peer_plan_info {
    char description[256]; /* the library, its version and the call used */
    bool repeatable;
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
    /* Optional: takes the place of `execute` for a segmented problem. Without it they are skipped.
     */
    warp_status (*execute_segments)(void *plan, const void *input, const int64_t *offsets,
                                    void *const *outputs, warp_stream stream);
} peer_calls;

/* A module exports `const peer_calls reduce_bench_peer`. */
#define PEER_SYMBOL "reduce_bench_peer"

#ifdef __cplusplus
}
#endif
#endif
