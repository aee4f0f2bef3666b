/* One run of one subject. */
#include "check/workbench.h"

#include "data/random.h"
#include "support/memory.h"

#include <inttypes.h>

warp_status workbench_poison(workbench *work, entrant who) {
    /* A NaN that no op gives, and a huge number. No output can be right by luck under both. */
    static const uint8_t poisons[] = {0xff, 0x7b};
    work->poison = poisons[who.outcome->runs++ % COUNT_OF(poisons)];
    for (int op = 0; op < work->bench->problem.op_count; op++)
        WARP_TRY(buffer_poison(&work->outputs[op], work->poison));
    return WARP_OK;
}

static warp_status call(workbench *work, const subject *runner,
                        warp_status (*behind)(workbench *work)) {
    WARP_TRY(runner->execute(runner->context, workbench_input(work), work->device_outputs,
                             work->stream));
    if (behind)
        WARP_TRY(behind(work));
    return runner->wait ? runner->wait(runner->context, work->stream)
                        : warp_stream_wait(work->device, work->stream);
}

void workbench_call(workbench *work, entrant who, warp_status (*behind)(workbench *work)) {
    *who.status = call(work, who.runner, behind);
    if (*who.status == WARP_OK)
        return;
    who.outcome->passed = false;
    snprintf(who.outcome->reason, sizeof who.outcome->reason, "%s", warp_error_message());
}

static void inspect_guards(const workbench *work, int op, entrant who, const char *data_name) {
    const buffer *output = &work->outputs[op];
    span all = buffer_with_guards(output), guards[] = {{all.begin, 0}, {output->count, all.end}};
    element_bits poisoned = UINT64_MAX / UINT8_MAX * work->poison & output->format->mask;
    for (size_t side = 0; side < COUNT_OF(guards); side++) {
        int64_t at = buffer_first_other(output, guards[side], poisoned);
        if (at < guards[side].end)
            entrant_fail(who, data_name,
                         "it wrote to %s[%" PRId64 "], outside the %" PRId64 " outputs",
                         reduce_problem_op_name(&work->bench->problem, op), at, output->count);
    }
}

warp_status workbench_fetch(workbench *work, entrant who, const char *data_name) {
    work->output_hash = 0;
    for (int op = 0; op < work->bench->problem.op_count; op++) {
        const buffer *output = &work->outputs[op];
        WARP_TRY(buffer_download(output));
        work->output_hash =
            random_at(work->output_hash + buffer_hash(output, (span){0, output->count}), op);
        inspect_guards(work, op, who, data_name);
    }
    return WARP_OK;
}

warp_status workbench_run(workbench *work, entrant who, const char *data_name) {
    WARP_TRY(workbench_poison(work, who));
    workbench_call(work, who, NULL);
    return *who.status == WARP_OK ? workbench_fetch(work, who, data_name) : WARP_OK;
}
