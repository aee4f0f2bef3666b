#include "check/workbench.h"

#include "support/file.h"

static void write_elements(FILE *stream, const buffer *output) {
    if (output->format->dtype != WARP_BF16) {
        fwrite(output->on_host, (size_t)output->format->bytes, (size_t)output->count, stream);
        return;
    }
    for (int64_t i = 0; i < output->count; i++) {
        uint32_t widened = (uint32_t)element_load(output->on_host, i, 2) << 16;
        fwrite_unlocked(&widened, sizeof widened, 1, stream);
    }
}

static warp_status save_output(const reduce_problem *problem, int op, const buffer *output,
                               const char *path) {
    int64_t shape[NPY_MAX_WRITTEN_RANK];
    int rank = 0;
    for (int axis = 0; axis < problem->rank; axis++)
        if (!(problem->axes & REDUCE_AXIS(axis)))
            shape[rank++] = problem->shape[axis];
    if (problem->segmented)
        shape[rank++] = problem->segment_count;
    if (is_top_k(problem->ops[op]))
        shape[rank++] = problem->k;
    warp_dtype dtype = output->format->dtype;
    replacement file;
    WARP_TRY(replacement_open(path, &file));
    npy_write_header(file.stream, dtype == WARP_BF16 ? WARP_F32 : dtype, rank, shape);
    write_elements(file.stream, output);
    return replacement_commit(&file);
}

warp_status workbench_save_outputs(workbench *work, const subject *subject,
                                   const char *const *paths) {
    verdict unused = {0};
    warp_status status;
    WARP_TRY(workbench_run(work, (entrant){subject, &unused, &status}, ""));
    WARP_TRY(status);
    for (int op = 0; op < work->bench->problem.op_count; op++)
        WARP_TRY(save_output(&work->bench->problem, op, &work->outputs[op], paths[op]));
    return WARP_OK;
}
