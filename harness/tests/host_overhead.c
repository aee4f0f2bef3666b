/* Measures what the library costs the host on a GPU, and prints it as JSON: executing a plan,
 * beside the bare launch of an empty kernel; and making a plan whose kernel is in the cache.
 *
 *   host_overhead cuda|hip */
#include "run/clock.h"
#include "support/median.h"

#include <reduce.h>

#include <stdio.h>
#include <string.h>

/* A batch is short enough for the driver's queue never to fill. */
enum { ROUNDS = 101, BATCH_CALLS = 200, ELEMENTS = 8192 };

static const reduce_problem problem = {.ops = {REDUCE_SUM},
                                       .op_count = 1,
                                       .dtype = WARP_F32,
                                       .rank = 1,
                                       .shape = {ELEMENTS},
                                       .axes = REDUCE_ALL_AXES};

typedef struct rig {
    warp_device *device;
    warp_stream stream;
    warp_module *module;
    warp_kernel *empty;
    reduce_plan *plan;
    void *input, *output;
} rig;

static warp_status open_rig(warp_backend backend, rig *opened) {
    const warp_source source = {
        .main = {"empty.c", "#include <warp.h>\nWARP_KERNEL(empty, 1, int, unused) {}\n"}};
    WARP_TRY(warp_device_open(backend, 0, &opened->device));
    WARP_TRY(warp_stream_create(opened->device, &opened->stream));
    WARP_TRY(warp_module_compile(opened->device, &source, &opened->module));
    WARP_TRY(warp_module_kernel(opened->module, "empty", &opened->empty));
    WARP_TRY(warp_alloc(opened->device, ELEMENTS * sizeof(float), &opened->input));
    WARP_TRY(warp_fill(opened->device, opened->input, 0, ELEMENTS * sizeof(float)));
    WARP_TRY(warp_alloc(opened->device, sizeof(float), &opened->output));
    return reduce_plan_create(opened->device, &problem, NULL, &opened->plan);
}

static warp_status launch_bare(const rig *on) {
    const int unused = 0;
    return warp_launch(on->empty, (warp_launch_shape){.blocks = 1, .threads = 1}, &unused,
                       sizeof unused, on->stream);
}

static warp_status execute(const rig *on) {
    return reduce_execute(on->plan, on->input, &on->output, on->stream);
}

static warp_status plan_and_destroy(const rig *on) {
    reduce_plan *plan;
    WARP_TRY(reduce_plan_create(on->device, &problem, NULL, &plan));
    reduce_plan_destroy(plan);
    return WARP_OK;
}

static warp_status time_calls(const rig *on, warp_status (*call)(const rig *), int calls,
                              double *call_ns) {
    double began_ns = clock_now_ns();
    for (int i = 0; i < calls; i++)
        WARP_TRY(call(on));
    *call_ns = (clock_now_ns() - began_ns) / calls;
    return warp_stream_wait(on->device, on->stream);
}

static warp_status measure(warp_backend backend) {
    static rig on;
    double bare_ns[ROUNDS], execute_ns[ROUNDS], plan_ns[ROUNDS];
    WARP_TRY(open_rig(backend, &on));
    for (int round = 0; round < ROUNDS; round++) {
        WARP_TRY(time_calls(&on, launch_bare, BATCH_CALLS, &bare_ns[round]));
        WARP_TRY(time_calls(&on, execute, BATCH_CALLS, &execute_ns[round]));
        WARP_TRY(time_calls(&on, plan_and_destroy, 1, &plan_ns[round]));
    }
    printf("{\"bare_launch_ns\": %.0f, \"execute_ns\": %.0f, \"cached_plan_ns\": %.0f}\n",
           median_with_interval(bare_ns, ROUNDS).median,
           median_with_interval(execute_ns, ROUNDS).median,
           median_with_interval(plan_ns, ROUNDS).median);
    return WARP_OK;
}

int main(int argc, char **argv) {
    if (argc != 2 || (strcmp(argv[1], "cuda") != 0 && strcmp(argv[1], "hip") != 0)) {
        fputs("usage: host_overhead cuda|hip\n", stderr);
        return 2;
    }
    if (measure(strcmp(argv[1], "cuda") == 0 ? WARP_CUDA : WARP_HIP) == WARP_OK)
        return 0;
    fprintf(stderr, "host_overhead: %s\n", warp_error_message());
    return 3;
}
