#include "run/own/source_kernel.h"

#include "config/key.h"
#include "run/own/prelude.h"
#include "run/own/view.h"
#include "support/memory.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

_Static_assert((int)KERNEL_MAX_OUTPUTS == (int)REDUCE_MAX_OPS, "an output for each op");

struct source_kernel {
    const bench_case *bench;
    warp_device *device;
    double plan_limit_s;
    warp_device *host;
    warp_module *planner; /* holds the names in `plan` */
    warp_module *module;
    kernel_plan plan;
    kernel_params params;
    reduce_launch_info launches[KERNEL_MAX_LAUNCHES];
    source_kernel_info info;
};

/* Plans are made on many threads and between compiles, where the supervisor allows minutes. */
static warp_status inquire(warp_kernel *entrance, const kernel_inquiry *inquiry, double limit_s) {
    timer_t deadline; /* one with no event raises SIGALRM */
    if (timer_create(CLOCK_MONOTONIC, NULL, &deadline) != 0)
        return warp_fail(WARP_SYSTEM_ERROR, "cannot make a timer: %s", strerror(errno));
    time_t whole_s = (time_t)fmin(ceil(limit_s), INT_MAX);
    timer_settime(deadline, 0, &(struct itimerspec){.it_value.tv_sec = whole_s}, NULL);
    warp_status status = warp_launch(entrance, (warp_launch_shape){.blocks = 1, .threads = 1},
                                     inquiry, sizeof *inquiry, NULL);
    timer_delete(deadline);
    return status;
}

static warp_status ask_for_plan(source_kernel *self, const kernel_problem *problem) {
    warp_kernel *entrance;
    WARP_TRY(warp_device_open(WARP_CPU, 0, &self->host));
    WARP_TRY(prelude_compile_plan(self->host, self->device, self->bench, &self->planner));
    WARP_TRY(warp_module_kernel(self->planner, "answer_inquiry", &entrance));
    const char *reason = NULL;
    const kernel_inquiry inquiry = {problem, &self->plan, &reason};
    WARP_TRY(inquire(entrance, &inquiry, self->plan_limit_s));
    return reason ? warp_fail(WARP_UNSUPPORTED_FEATURE, "%s: %s", self->bench->kernel->name, reason)
                  : WARP_OK;
}

static warp_status check_launch(const source_kernel *self, const kernel_launch *asked) {
    const warp_device_info *limits = warp_device_describe(self->device);
    bool is_senseless = asked->blocks < 0 || asked->threads < 1 || asked->shared_bytes < 0;
    if (!is_senseless && asked->blocks <= limits->max_grid_blocks &&
        asked->threads <= limits->max_block_threads &&
        (size_t)asked->shared_bytes <= limits->max_block_shared_bytes)
        return WARP_OK;
    return warp_fail(is_senseless ? WARP_INVALID_VALUE : WARP_UNSUPPORTED_FEATURE,
                     "%s launches %s on %lld blocks of %lld threads, with %lld bytes of shared "
                     "memory; the device takes 0 to %u, 1 to %u and 0 to %zu",
                     self->bench->kernel->path, asked->kernel, asked->blocks, asked->threads,
                     asked->shared_bytes, limits->max_grid_blocks, limits->max_block_threads,
                     limits->max_block_shared_bytes);
}

static warp_status accept_plan(source_kernel *self) {
    const kernel_plan *plan = &self->plan;
    const char *path = self->bench->kernel->path;
    if (plan->scratch_bytes < 0 || plan->extra_chain < 0)
        return warp_fail(WARP_INVALID_VALUE, "%s: scratch_bytes or extra_chain is negative", path);
    self->info = (source_kernel_info){.repeatable = !plan->unordered,
                                      .extra_chain = plan->extra_chain,
                                      .launches = self->launches};
    for (const kernel_launch *asked = plan->launches; asked < plan->launches + KERNEL_MAX_LAUNCHES;
         asked++) {
        if (!asked->kernel)
            continue;
        WARP_TRY(check_launch(self, asked));
        text_append(&self->info.description, ", ", "%s<<<%lld, %lld>>>", asked->kernel,
                    asked->blocks, asked->threads);
        if (asked->blocks > 0)
            self->launches[self->info.launch_count++] =
                (reduce_launch_info){.kernel_name = asked->kernel,
                                     .shape = {(uint32_t)asked->blocks, (uint32_t)asked->threads,
                                               (size_t)asked->shared_bytes}};
    }
    if (!self->info.description)
        return warp_fail(WARP_INVALID_VALUE, "%s: plan_kernel set no launch", path);
    if (plan->scratch_bytes > 0)
        text_append(&self->info.description, ", ", "scratch_bytes=%lld", plan->scratch_bytes);
    if (plan->extra_chain > 0)
        text_append(&self->info.description, ", ", "extra_chain=%lld", plan->extra_chain);
    return WARP_OK;
}

static warp_status load_kernels(source_kernel *self) {
    WARP_TRY(prelude_compile_kernels(self->device, self->bench, &self->module));
    for (int i = 0; i < self->info.launch_count; i++) {
        warp_kernel *kernel;
        WARP_TRY(warp_module_kernel(self->module, self->launches[i].kernel_name, &kernel));
        self->launches[i].kernel = kernel;
    }
    return WARP_OK;
}

static warp_status prepare_params(source_kernel *self, const kernel_problem *view) {
    self->params = (kernel_params){.outer = view->outer,
                                   .reduced = view->reduced,
                                   .inner = view->inner,
                                   .outer_stride = view->outer_stride,
                                   .reduced_stride = view->reduced_stride,
                                   .inner_stride = view->inner_stride,
                                   .k = view->k,
                                   .ddof = view->ddof};
    size_t scratch_bytes = (size_t)self->plan.scratch_bytes;
    if (scratch_bytes == 0 || !warp_device_supports(self->device, WARP_FEATURE_LAUNCH))
        return WARP_OK;
    WARP_TRY(warp_alloc(self->device, scratch_bytes, &self->params.scratch));
    return warp_fill(self->device, self->params.scratch, 0, scratch_bytes);
}

static warp_status build(source_kernel *self) {
    const bench_case *bench = self->bench;
    if (!warp_device_supports(self->device, WARP_FEATURE_WARPS))
        return warp_fail(WARP_UNSUPPORTED_FEATURE,
                         "a kernel on warp.h needs a GPU, or the backend emu32 or emu64");
    const ops_text ops = op_list_text(&bench->problem);
    kernel_problem problem = {.op = ops.text,
                              .dtype = warp_dtype_name(bench->problem.dtype),
                              .acc_dtype = warp_dtype_name(bench->info.acc_dtypes[0]),
                              .result_dtype = warp_dtype_name(bench->info.result_dtypes[0]),
                              .k = bench->problem.k,
                              .ddof = bench->problem.ddof,
                              .segmented = bench->problem.segmented,
                              .reproducible = bench->problem.reproducible,
                              .processors = warp_device_describe(self->device)->processors};
    WARP_TRY(prelude_check(bench));
    WARP_TRY(view_of(bench, &problem));
    WARP_TRY(ask_for_plan(self, &problem));
    WARP_TRY(accept_plan(self));
    WARP_TRY(load_kernels(self));
    return prepare_params(self, &problem);
}

warp_status source_kernel_create(warp_device *device, const bench_case *bench, double limit_s,
                                 source_kernel **made) {
    source_kernel *self = allocate(1, sizeof *self);
    *self = (source_kernel){.bench = bench, .device = device, .plan_limit_s = limit_s};
    warp_status status = build(self);
    if (status == WARP_OK)
        *made = self;
    else
        source_kernel_destroy(self);
    return status;
}

const source_kernel_info *source_kernel_describe(const source_kernel *self) {
    return &self->info;
}

void source_kernel_destroy(void *context) {
    source_kernel *self = context;
    if (self->params.scratch)
        warp_free(self->device, self->params.scratch);
    warp_module_destroy(self->module);
    warp_module_destroy(self->planner);
    warp_device_close(self->host);
    free(self->info.description);
    free(self);
}

warp_status source_kernel_execute_segments(void *context, const void *input, const int64_t *offsets,
                                           void *const *outputs, warp_stream stream) {
    source_kernel *self = context;
    self->params.input = input;
    self->params.offsets = (const warp_i64 *)offsets;
    memcpy(self->params.outputs, outputs, (size_t)self->bench->problem.op_count * sizeof *outputs);
    for (int i = 0; i < self->info.launch_count; i++)
        WARP_TRY(warp_launch(self->launches[i].kernel, self->launches[i].shape, &self->params,
                             sizeof self->params, stream));
    return WARP_OK;
}

warp_status source_kernel_execute(void *context, const void *input, void *const *outputs,
                                  warp_stream stream) {
    return source_kernel_execute_segments(context, input, NULL, outputs, stream);
}
