#include "data/data_spec.h"

#include "data/element.h"

#include <inttypes.h>

const char *data_distribution_name(data_kind kind) {
    static const char *const names[] = {
#define NAME(id, name) #name,
        DATA_DISTRIBUTIONS(NAME)
#undef NAME
    };
    return kind < DATA_VALUES ? names[kind] : NULL;
}

static warp_status check_value(const char *key, number value, warp_dtype dtype) {
    if (is_float(format_of(dtype)) || dtype == WARP_BOOL ||
        number_of_element(number_to_element(value, dtype), dtype) == value)
        return WARP_OK;
    char text[NUMBER_TEXT_BYTES];
    number_format(value, text);
    return warp_fail(WARP_INVALID_ARGUMENT, "\"%s\" has %s, which %s cannot hold", key, text,
                     warp_dtype_name(dtype));
}

static warp_status check_values(const bench_case *bench) {
    const data_spec *data = bench->data;
    if (data->values.count == 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "\"values\" is empty");
    for (size_t i = 0; i < data->values.count; i++)
        WARP_TRY(check_value("values", data->values.items[i], bench->problem.dtype));
    for (size_t i = 0; i < data->patch_count; i++) {
        const data_patch *patch = &data->patches[i];
        if (patch->index < 0 || patch->index >= bench->storage_count)
            return warp_fail(WARP_INVALID_ARGUMENT,
                             "\"set\" has the index %" PRId64 ", outside the storage's %" PRId64
                             " elements",
                             patch->index, bench->storage_count);
        WARP_TRY(check_value("set", patch->value, bench->problem.dtype));
    }
    return WARP_OK;
}

warp_status data_spec_check(const bench_case *bench) {
    const data_spec *data = bench->data;
    if (data->kind == DATA_VALUES)
        WARP_TRY(check_values(bench));
    if (data->kind == DATA_FILE && data->file.count < bench->storage_count)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s has %" PRId64 " elements, but the shape and strides need %" PRId64,
                         data->path, data->file.count, bench->storage_count);
    for (int op = 0; bench->expect && op < bench->problem.op_count; op++) {
        int64_t outputs = bench->info.result_counts[op];
        if (outputs > 0 && bench->expect->answers[op].count > (size_t)outputs)
            return warp_fail(WARP_INVALID_ARGUMENT,
                             "\"expect\" has %zu answers, but the output of %s has %" PRId64,
                             bench->expect->answers[op].count,
                             reduce_problem_op_name(&bench->problem, op), outputs);
    }
    return WARP_OK;
}
