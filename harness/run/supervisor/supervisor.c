#include "run/supervisor/supervisor.h"

#include "run/document.h"
#include "run/supervisor/agenda.h"
#include "run/supervisor/interrupt.h"
#include "run/supervisor/site.h"
#include "run/tune/winners.h"
#include "support/json.h"
#include "support/terminal.h"
#include "support/units.h"

#include <string.h>

static job_list gather_jobs(const agenda *plan, const char *backend, bool auto_too,
                            bool has_warps) {
    job_list list = {0};
    for (size_t i = 0; i < plan->chosen_count; i++) {
        const char *named = plan->cases->cases[plan->chosen[i]].backend;
        if (strcmp(named, backend) == 0 || (auto_too && strcmp(named, "auto") == 0))
            jobs_add(&list, plan->cases, plan->chosen[i], has_warps);
    }
    return list;
}

/* The GPU backends come first, so by cpu's turn it is known whether `auto` needs it. */
static void run_backends(run *whole, const agenda *plan) {
    bool found_gpu = false;
    for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++) {
        bool is_gpu = backend == WARP_CUDA || backend == WARP_HIP;
        const site where = {.name = warp_backend_name(backend),
                            .is_gpu = is_gpu,
                            .demanded = whole->options->overrides.backend != NULL};
        bool auto_too = is_gpu || (backend == WARP_CPU && !found_gpu);
        job_list list = gather_jobs(plan, where.name, auto_too, backend != WARP_CPU);
        if (site_run(whole, where, list) && is_gpu)
            found_gpu = true;
    }
}

static void compile_for_targets(run *whole, const agenda *plan) {
    const word_list *targets = &whole->options->targets;
    for (size_t i = 0; i < targets->count; i++)
        site_run(whole, (site){.name = targets->words[i], .demanded = true},
                 gather_jobs(plan, "auto", true, true));
}

static void print_raised_ceilings(const cJSON *document) {
    const cJSON *devices = json_member(json_member(document, "environment"), "devices"), *device;
    cJSON_ArrayForEach(device, devices) {
        double ceiling = json_member_number(device, "ceiling_gb_per_s");
        if (ceiling > json_member_number(device, "read_gb_per_s"))
            terminal_print(stdout, TONE_PLAIN,
                           "%s: a large cold row raised the ceiling to %s GB/s\n",
                           json_member_text(device, "backend"), format_number(ceiling).text);
    }
}

static void print_summary(const run *whole) {
    const size_t *counts = whole->row_counts;
    print_raised_ceilings(whole->document);
    printf("%zu passed, %zu failed, %zu ended in error, %zu skipped", counts[ROW_PASS],
           counts[ROW_FAIL], counts[ROW_ERROR], counts[ROW_SKIP]);
    if (whole->excused_count > 0)
        printf("; %zu of the faults are peers', which set no exit code", whole->excused_count);
    putchar('\n');
    fflush(stdout);
}

static void write_results(run *whole) {
    const word_list *paths = &whole->options->result_paths;
    for (size_t i = 0; i < paths->count; i++) {
        warp_status status =
            whole->options->tune
                ? winners_write(json_member(whole->document, "results"), paths->words[i])
                : results_write(whole->document, paths->words[i]);
        if (status != WARP_OK) {
            terminal_message("%s", warp_error_message());
            whole->outcome = exit_code_merge(whole->outcome, EXIT_COULD_NOT_RUN);
        }
    }
}

static void wind_up(run *whole) {
    const size_t *counts = whole->row_counts;
    bool something_ran = counts[ROW_PASS] + counts[ROW_FAIL] + counts[ROW_ERROR] > 0;
    document_finish(whole->document);
    print_summary(whole);
    if (interrupt_signal()) {
        cJSON_AddTrueToObject(json_member(whole->document, "environment"), "interrupted");
        terminal_message("interrupted; the finished rows are kept");
    } else if (!something_ran) {
        terminal_message("nothing ran: every case was skipped");
        whole->outcome = exit_code_merge(whole->outcome, EXIT_COULD_NOT_RUN);
    }
    /* A run that was stopped before its first row leaves an older file alone. */
    if (something_ran || !interrupt_signal())
        write_results(whole);
}

static exit_code carry_out(const run_options *options, const agenda *plan) {
    run whole = {.options = options, .plan = plan, .document = document_create()};
    interrupt_catch();
    if (options->compile)
        compile_for_targets(&whole, plan);
    else
        run_backends(&whole, plan);
    wind_up(&whole);
    cJSON_Delete(whole.document);
    interrupt_pass_on();
    return whole.outcome;
}

exit_code supervise(const run_options *options) {
    agenda plan;
    exit_code outcome = EXIT_RIGHT;
    if (agenda_draw_up(options, &plan) != WARP_OK) {
        terminal_message("%s", warp_error_message());
        outcome = EXIT_BAD_INPUT;
    } else if (options->dry_run) {
        agenda_print(&plan);
    } else {
        outcome = carry_out(options, &plan);
    }
    agenda_free(&plan);
    return outcome;
}
