#include "run/worker/output_paths.h"

#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>

warp_status output_paths_make(const char *directory, const task *job, const case_list *cases,
                              output_paths *paths) {
    const reduce_problem *problem = &job->bench->problem;
    for (int op = 0; op < problem->op_count; op++) {
        char custom[sizeof "custom-2147483648"];
        snprintf(custom, sizeof custom, "custom%d", op);
        char *path = paths->of_op[op] = text_format(
            "%s%s%04zu-%s%s-%s-%s.npy", directory, text_ends_with(directory, "/") ? "" : "/",
            job->case_index, json_member_text(job->row, "backend"), job->shared->seat.file_tag,
            job->bench->kernel ? "kernel" : job->strategy,
            problem->ops[op] == REDUCE_CUSTOM ? custom : reduce_op_name(problem->ops[op]));
        for (size_t i = 0; i < cases->input_path_count; i++)
            if (file_is_same(path, cases->input_paths[i]))
                return warp_fail(WARP_SYSTEM_ERROR, "%s: an output would overwrite this input",
                                 path);
    }
    return WARP_OK;
}

void output_paths_free(output_paths *paths) {
    for (size_t op = 0; op < COUNT_OF(paths->of_op); op++)
        free(paths->of_op[op]);
}
