/* A call must take its place in the stream: behind the work before it, and ahead of the work after
 * it. Otherwise the events that time it would miss its work. So, with the stream held up until all
 * of this is queued:
 *
 *   delay | unscramble the input, scramble the outputs | the call | copy the outputs
 *
 * Work that starts early reads a scrambled input or has its outputs spoiled. Work that ends late is
 * missing from the copy. */
#include "check/workbench.h"

#include "check/kernels/stream_params.h"
#include "support/memory.h"

#include <stdlib.h>

enum {
    SCRAMBLED_BITS = 0x55,
    DELAY_STEPS = 1 << 20 /* some milliseconds */,
    BLOCKS_PER_PROCESSOR = 8
};

struct stream_kit {
    warp_module *module;
    warp_kernel *copy, *delay;
    buffer sink, copies[REDUCE_MAX_OPS];
};

warp_status stream_kernels_compile(warp_device *device, warp_module **module) {
    warp_file header = check_kernel_file("stream_params.h");
    return warp_module_compile(device, &(warp_source){check_kernel_file("streams.c"), &header, 1},
                               module);
}

static warp_status create_kit(workbench *work) {
    stream_kit *kit = work->kit = allocate(1, sizeof *kit);
    WARP_TRY(stream_kernels_compile(work->device, &kit->module));
    WARP_TRY(warp_module_kernel(kit->module, "copy_bytes", &kit->copy));
    WARP_TRY(warp_module_kernel(kit->module, "delay", &kit->delay));
    for (int op = 0; op < work->bench->problem.op_count; op++)
        WARP_TRY(buffer_create_dense(work->device, work->outputs[op].format->dtype,
                                     work->outputs[op].count, false, &kit->copies[op]));
    return buffer_create_dense(work->device, WARP_U32, 1, false, &kit->sink);
}

void stream_kit_destroy(stream_kit *kit) {
    if (!kit)
        return;
    for (int op = 0; op < REDUCE_MAX_OPS; op++)
        buffer_destroy(&kit->copies[op]);
    buffer_destroy(&kit->sink);
    warp_module_destroy(kit->module);
    free(kit);
}

/* The parts of `from` that are in use, without its guards. */
static warp_status queue_copy(const workbench *work, const buffer *to, const buffer *from,
                              unsigned char flipped_bits) {
    int64_t most_blocks =
        (int64_t)warp_device_describe(work->device)->processors * BLOCKS_PER_PROCESSOR;
    for (size_t i = 0; i < from->spans.count; i++) {
        span part = from->spans.items[i];
        int64_t begin = greater(part.begin, 0) * from->format->bytes;
        int64_t bytes = lesser(part.end, from->count) * from->format->bytes - begin;
        if (bytes <= 0)
            continue;
        copy_params params = {(unsigned char *)to->on_device + begin,
                              (unsigned char *)from->on_device + begin, (uint64_t)bytes,
                              flipped_bits};
        warp_launch_shape shape = {(uint32_t)lesser(divide_up(bytes, COPY_THREADS), most_blocks),
                                   COPY_THREADS, 0};
        WARP_TRY(warp_launch(work->kit->copy, shape, &params, sizeof params, work->stream));
    }
    return WARP_OK;
}

static warp_status queue_scramble(const workbench *work, const buffer *memory) {
    return queue_copy(work, memory, memory, SCRAMBLED_BITS);
}

static warp_status queue_before(const workbench *work) {
    WARP_TRY(queue_scramble(work, &work->input));
    WARP_TRY(warp_stream_wait(work->device, work->stream));
    delay_params params = {(unsigned *)work->kit->sink.on_device,
                           warp_device_supports(work->device, WARP_FEATURE_TIMING) ? DELAY_STEPS
                                                                                   : 1};
    WARP_TRY(warp_launch(work->kit->delay, (warp_launch_shape){1, 1, 0}, &params, sizeof params,
                         work->stream));
    for (int op = 0; op < work->bench->problem.op_count; op++)
        WARP_TRY(queue_scramble(work, &work->outputs[op]));
    return queue_scramble(work, &work->input);
}

static warp_status queue_behind(workbench *work) {
    for (int op = 0; op < work->bench->problem.op_count; op++)
        WARP_TRY(queue_copy(work, &work->kit->copies[op], &work->outputs[op], 0));
    return WARP_OK;
}

static warp_status copies_are_final(workbench *work, bool *final) {
    *final = true;
    for (int op = 0; op < work->bench->problem.op_count; op++) {
        const buffer *copy = &work->kit->copies[op], *output = &work->outputs[op];
        WARP_TRY(buffer_download(copy));
        *final &=
            !memcmp(copy->on_host, output->on_host, (size_t)(copy->count * copy->format->bytes));
    }
    return WARP_OK;
}

warp_status try_stream_order(workbench *work, data_set *set, entrant who) {
    if (!work->kit)
        WARP_TRY(create_kit(work));
    WARP_TRY(workbench_poison(work, who));
    WARP_TRY(queue_before(work));
    workbench_call(work, who, queue_behind);
    if (!entrant_is_standing(who))
        return WARP_OK;
    WARP_TRY(warp_device_wait(work->device));
    WARP_TRY(workbench_fetch(work, who, set->name));
    bool final;
    WARP_TRY(copies_are_final(work, &final));
    if (!final)
        entrant_fail(who, set->name, "%s", LEFT_WORK_REASON);
    if (!entrant_is_standing(who))
        return WARP_OK;
    WARP_TRY(entrant_judge(work, set, who));
    if (set->precedent.wrong_count)
        entrant_fail(who, set->name,
                     "it is right on an idle stream, but not behind work that writes its input, so "
                     "it runs on another stream without waiting for the one that it was given");
    return WARP_OK;
}
