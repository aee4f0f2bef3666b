#include "run/supervisor/agenda.h"

#include "run/tune/winners.h"
#include "run/worker/output_paths.h"
#include "support/memory.h"
#include "support/table.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static warp_status choose_cases(agenda *plan, const char *pattern) {
    regex_t filter;
    WARP_TRY(filter_compile(pattern ? pattern : "", &filter));
    plan->chosen = allocate(plan->cases->count, sizeof *plan->chosen);
    for (size_t i = 0; i < plan->cases->count; i++) {
        const bench_case *bench = &plan->cases->cases[i];
        if (filter_matches(&filter, bench->name, bench->key))
            plan->chosen[plan->chosen_count++] = i;
    }
    regfree(&filter);
    if (plan->chosen_count == 0)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "--filter \"%s\" matches no case's name or key; --dry-run lists them",
                         pattern);
    return WARP_OK;
}

/* With its parents. Whatever fails on the way shows at the end. */
static warp_status make_directory(const char *path) {
    char *inside = text_format("%s/.", path);
    int error = 0;
    for (char *slash = inside; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        error = mkdir(inside, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    if (!error && access(*path ? inside : path, W_OK | X_OK) != 0)
        error = errno;
    free(inside);
    return error ? warp_fail(WARP_INVALID_ARGUMENT, "--save-outputs \"%s\": %s", path,
                             strerror(error))
                 : WARP_OK;
}

/* A target is only a model: no device is touched. Whether its compiler is here shows later. */
static warp_status check_target(const char *target) {
    warp_device *model = NULL;
    warp_status status = warp_device_open_target(target, &model);
    warp_device_close(model);
    return status == WARP_INVALID_ARGUMENT ? status : WARP_OK;
}

static warp_status read_tuning(const char *path, char **text) {
    reduce_tuning *tuning;
    WARP_TRY(reduce_tuning_load(path, &tuning));
    warp_status status = reduce_tuning_text(tuning, text);
    reduce_tuning_destroy(tuning);
    return status;
}

static warp_status check_output(const run_options *options, const case_list *cases,
                                const char *path) {
    if (options->tune)
        return winners_check_path(path);
    if (options->tuning_path)
        WARP_TRY(results_check_path(path, &options->tuning_path, 1));
    return results_check_path(path, cases->input_paths, cases->input_path_count);
}

warp_status agenda_expand(const run_options *options, agenda *plan) {
    WARP_TRY(options_parse_config(options, plan->config_text, &plan->cases));
    WARP_TRY(choose_cases(plan, options->filter));
    for (size_t i = 0; i < options->targets.count; i++)
        WARP_TRY(check_target(options->targets.words[i]));
    if (!options->output_directory || options->dry_run)
        return WARP_OK;
    WARP_TRY(make_directory(options->output_directory));
    return output_paths_check(options->output_directory, plan->cases);
}

warp_status agenda_draw_up(const run_options *options, agenda *plan) {
    *plan = (agenda){0};
    WARP_TRY(config_read(options->config_path, &plan->config_text));
    if (options->tuning_path)
        WARP_TRY(read_tuning(options->tuning_path, &plan->tuning_text));
    WARP_TRY(agenda_expand(options, plan));
    for (size_t i = 0; !options->dry_run && i < options->result_paths.count; i++)
        WARP_TRY(check_output(options, plan->cases, options->result_paths.words[i]));
    return WARP_OK;
}

void agenda_print(const agenda *plan) {
    static const table_column columns[] = {
        {"name", false}, {"key", false}, {"backend", false}, {"strategy", false}};
    table cases = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < plan->chosen_count; i++) {
        const bench_case *bench = &plan->cases->cases[plan->chosen[i]];
        cJSON *json = row_create(bench, bench->backend, "", bench->strategy);
        result_row row = row_read(json);
        table_add(&cases, TONE_PLAIN, "%s", row.name);
        table_add(&cases, TONE_PLAIN, "%s", row.key);
        table_add(&cases, TONE_PLAIN, "%s", row.backend);
        table_add(&cases, TONE_PLAIN, "%s", row.method);
        row_release(&row);
        cJSON_Delete(json);
    }
    table_print(&cases, stdout);
    table_free(&cases);
    printf("\n%zu case%s\n", plan->chosen_count, plan->chosen_count == 1 ? "" : "s");
}

void agenda_free(agenda *plan) {
    free(plan->chosen);
    case_list_free(plan->cases);
    free(plan->config_text);
    free(plan->tuning_text);
}
