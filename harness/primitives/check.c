/* Runs a primitive's trials and holds each thread's results to the model's, exactly. */
#include "primitives/bench.h"

#include "data/random.h"
#include "primitives/trials.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

/* Says how `got` differs, in text to free; NULL if it does not. */
static char *find_difference(const scene *call, model_claim claim, const thread_record *wanted,
                             const thread_record *got) {
    for (int element = 0; element < call->line; element++) {
        const element_bits right = element_load(wanted->value, element, call->format->bytes);
        const element_bits found = element_load(got->value, element, call->format->bytes);
        const bool both_nan =
            element_is_nan(call->format, right) && element_is_nan(call->format, found);
        if (found != right && !(claim == CLAIM_NUMBERS && both_nan))
            return text_format("element %d is %.17g (%#" PRIx64 "), not %.17g (%#" PRIx64 ")",
                               element, double_of_element(call->format, found), found,
                               double_of_element(call->format, right), right);
        if (got->index[element] != wanted->index[element])
            return text_format("index %d is %u, not %u", element, got->index[element],
                               wanted->index[element]);
    }
    if (got->mask != wanted->mask)
        return text_format("the result is %#llx, not %#llx", got->mask, wanted->mask);
    return NULL;
}

static void judge(const primitive_entry *entry, const primitive_trial *trial, const scene *call,
                  const thread_record *results, verdict *result) {
    static const char *const groups[] = {"whole warps", "parts", "the lanes present", "survivors"};
    thread_record wanted;
    model_claim claim = CLAIM_BITS;
    for (uint32_t thread = 0; result->passed && thread < call->threads; thread++) {
        /* All threads of a block have one answer, which is slow to work out a thousand times. */
        if (thread == 0 || entry->model != model_block_all) {
            wanted = call->records[thread];
            claim = wanted.leaves ? CLAIM_BITS : entry->model(call, thread, entry->detail, &wanted);
        } else {
            memcpy(wanted.index, call->records[thread].index, sizeof wanted.index);
        }
        char *difference =
            claim == CLAIM_NOTHING ? NULL : find_difference(call, claim, &wanted, &results[thread]);
        result->passed = !difference;
        if (difference)
            snprintf(result->reason, sizeof result->reason,
                     "%s on %s of width %u, in a block of %u: in thread %u, %s", entry->name,
                     groups[trial->group], call->width, call->threads, thread, difference);
        free(difference);
    }
}

static warp_status run_trial(primitive_bench *primitive, const primitive_trial *trial,
                             const scene *call, warp_stream stream, thread_record *results) {
    const size_t bytes = trial->threads * sizeof *results;
    const primitive_params params = {primitive->device_records, trial->group, call->width, 0, 0};
    WARP_TRY(warp_upload(primitive->device, params.records, call->records, bytes));
    WARP_TRY(warp_launch(primitive->check_kernel, (warp_launch_shape){1, trial->threads, 0},
                         &params, sizeof params, stream));
    WARP_TRY(warp_stream_wait(primitive->device, stream));
    return warp_download(primitive->device, results, params.records, bytes);
}

warp_status primitive_bench_check(primitive_bench *primitive, warp_stream stream, verdict *result) {
    const primitive_entry *entry = primitive->entry;
    const uint32_t lanes = warp_device_describe(primitive->device)->warp_lanes;
    thread_record *records = allocate(WARP_MAX_BLOCK_THREADS, sizeof *records);
    thread_record *results = allocate(WARP_MAX_BLOCK_THREADS, sizeof *results);
    *result = (verdict){.passed = true, .first_nonfinite_input = -1, .first_nonfinite_output = -1};
    warp_status status = WARP_OK;
    const primitive_trial *trial;
    for (size_t i = 0;
         status == WARP_OK && (trial = trial_at(i, entry->signature == SIGNATURE_BLOCK)); i++) {
        const size_t bytes = trial->threads * sizeof *records;
        const scene call = {primitive->format,
                            primitive->line,
                            lanes,
                            trial->threads,
                            trial->width < lanes ? trial->width : lanes,
                            records};
        trial_make_records(trial, call.format, call.line, random_at(primitive->seed, (int64_t)i),
                           entry->signature == SIGNATURE_UNIFORM, records);
        status = run_trial(primitive, trial, &call, stream, results);
        result->input_hash = XXH3_64bits_withSeed(records, bytes, result->input_hash);
        result->output_hash = XXH3_64bits_withSeed(results, bytes, result->output_hash);
        if (status == WARP_OK)
            judge(entry, trial, &call, results, result);
    }
    free(records);
    free(results);
    return status;
}
