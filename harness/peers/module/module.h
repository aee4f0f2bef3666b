/* The parts of a peer module. It instantiates its library's templates when a plan is made, with the
 * machine's own compiler: all ops, types and layouts together would take hours to build ahead. */
#ifndef PEER_MODULE_H
#define PEER_MODULE_H

#include "peers/instance/instance.h"
#include "peers/peer.h"

/* Each module defines `this_library`; the rest is common to them. */
typedef struct peer_library {
    warp_backend backend;
    const char *header;            /* one of instance_files */
    const char *source_name;       /* its ending tells the compiler the language */
    const char *compiler_variable; /* may name the compiler */
    const char *compilers[2];      /* otherwise the first of these that runs */
    const char *target_option;     /* followed by the device's target */
    const char *const *options;    /* ends with NULL */
    /* Optional: a folder in lib/, with newer headers than the compiler's own. */
    const char *headers_folder;
    const char *version_header; /* a file in that folder that changes with each release */
    bool has_reproducible_sum;
} peer_library;

extern const peer_library this_library;

/* layout.c: for a problem with elements. */
peer_layout peer_layout_of(const reduce_problem *problem, const reduce_problem_info *info);
bool needs_index(const reduce_problem *problem);

/* prelude.c: the C++ that selects an instance, to free. */
char *prelude_of(const reduce_problem *problem, const reduce_problem_info *info,
                 const peer_layout *layout);

/* load.c: compiles it or takes it from the cache. An instance stays loaded for good. */
warp_status instance_load(const char *prelude, const char *target, const peer_instance **instance);

typedef struct peer_plan {
    warp_device *device;
    reduce_problem problem;
    reduce_problem_info info;
    peer_layout layout;
    const peer_instance *instance;
    const peer_call *call;
    void *scratch;
    size_t scratch_bytes;
} peer_plan;

/* plan.c: `context` is a peer_plan. */
warp_status plan_execute(void *context, const void *input, void *const *outputs,
                         warp_stream stream);
int64_t plan_extra_chain(const peer_plan *plan);

/* choose.c: sets the call and its scratch, timing the calls where several apply. */
warp_status choose_call(peer_plan *plan);

#endif
