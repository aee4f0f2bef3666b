#include "run/worker/output_paths.h"

#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char any_output_name[] = "[0-9][0-9][0-9][0-9]*-*-*-*.npy";

static warp_status check_entry(const char *directory, const char *name, const case_list *cases) {
    char *path = text_format("%s/%s", directory, name);
    bool is_input = false;
    for (size_t i = 0; i < cases->input_path_count && !is_input; i++)
        is_input = file_is_same(path, cases->input_paths[i]);
    free(path);
    return is_input ? warp_fail(WARP_INVALID_ARGUMENT,
                                "--save-outputs \"%s\": an output could overwrite the input %s "
                                "there; choose another folder",
                                directory, name)
                    : WARP_OK;
}

warp_status output_paths_check(const char *directory, const case_list *cases) {
    DIR *entries = opendir(directory);
    if (!entries)
        return warp_fail(WARP_INVALID_ARGUMENT, "--save-outputs \"%s\": %s", directory,
                         strerror(errno));
    warp_status status = WARP_OK;
    for (const struct dirent *entry; status == WARP_OK && (entry = readdir(entries));)
        if (fnmatch(any_output_name, entry->d_name, 0) == 0)
            status = check_entry(directory, entry->d_name, cases);
    closedir(entries);
    return status;
}

output_paths output_paths_make(const char *directory, const task *job) {
    const reduce_problem *problem = &job->bench->problem;
    output_paths paths = {0};
    for (int op = 0; op < problem->op_count; op++) {
        char custom[sizeof "custom-2147483648"];
        snprintf(custom, sizeof custom, "custom%d", op);
        paths.of_op[op] = text_format(
            "%s%s%04zu-%s%s-%s-%s.npy", directory, text_ends_with(directory, "/") ? "" : "/",
            job->case_index, json_member_text(job->row, "backend"), job->shared->seat.file_tag,
            job->bench->kernel ? "kernel" : job->strategy,
            problem->ops[op] == REDUCE_CUSTOM ? custom : reduce_op_name(problem->ops[op]));
    }
    return paths;
}

void output_paths_free(output_paths *paths) {
    for (size_t op = 0; op < COUNT_OF(paths->of_op); op++)
        free(paths->of_op[op]);
}
