/* The run of scripts/peers.py. Unlike reduce-bench it is one process, since Python's libraries are
 * slow to start, so a lost device ends it early. */
#include "peers/python/bridge.h"

#include "peers/python/heat.h"
#include "results/rows.h"
#include "run/clock.h"
#include "run/document.h"
#include "run/supervisor/agenda.h"
#include "run/supervisor/display.h"
#include "run/supervisor/interrupt.h"
#include "support/json.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct session {
    run_options options;
    agenda plan;
    const bridge_script *script;
    cJSON *document;
    bool something_ran;
    exit_code outcome;
    double next_checkpoint_ns;
} session;

static void complain(session *run, exit_code outcome) {
    terminal_message("%s", warp_error_message());
    run->outcome = exit_code_merge(run->outcome, outcome);
}

/* One job for each problem, however many sets of constants the config gives it. */
static job_list gather_jobs(const agenda *plan, const char *backend, bool auto_too) {
    job_list list = {0};
    for (size_t i = 0; i < plan->chosen_count; i++) {
        const bench_case *bench = &plan->cases->cases[plan->chosen[i]];
        bool belongs = strcmp(bench->backend, backend) == 0 ||
                       (auto_too && strcmp(bench->backend, "auto") == 0);
        bool repeats = list.count && list.jobs[list.count - 1].bench->key == bench->key;
        if (belongs && !repeats && !bench->primitive)
            jobs_add(&list, plan->cases, plan->chosen[i], false);
    }
    return list;
}

static void keep_row(session *run, const bench_case *bench, cJSON *json) {
    result_row row = row_read(json);
    run->something_ran |= row.status != ROW_SKIP;
    if (!row.peer)
        run->outcome = exit_code_merge(run->outcome, exit_code_of(row.status));
    row_release(&row);
    document_add_row(run->document, bench, json);
}

/* Writes the rows so far, and gives the status of the last file that failed. */
static warp_status write_results(const session *run, bool interrupted) {
    cJSON *document = cJSON_Duplicate(run->document, true);
    document_finish(document);
    if (interrupted)
        cJSON_AddTrueToObject(json_member(document, "environment"), "interrupted");
    const word_list *paths = &run->options.result_paths;
    warp_status status = WARP_OK;
    for (size_t i = 0; i < paths->count; i++) {
        warp_status written = results_write(document, paths->words[i]);
        status = written == WARP_OK ? status : written;
    }
    cJSON_Delete(document);
    return status;
}

/* A library may crash, or hang until the process is killed. A failure to write recurs at the end.
 */
static void checkpoint(session *run) {
    enum { WORK_PER_WRITING = 20 };
    double began_ns = clock_now_ns();
    if (!run->something_ran || began_ns < run->next_checkpoint_ns)
        return;
    write_results(run, true);
    run->next_checkpoint_ns = began_ns + WORK_PER_WRITING * (clock_now_ns() - began_ns);
}

static warp_status run_contest(session *run, contest *match, const display *shown) {
    cJSON *description = contest_describe(match);
    char *text = json_print(description);
    cJSON_Delete(description);
    run->script->handle(match, text);
    free(text);
    for (cJSON *row; (row = cJSON_DetachItemFromArray(match->reported, 0));) {
        display_row(shown, row);
        keep_row(run, match->bench, row);
    }
    checkpoint(run);
    if (testbed_health(match->bed) != WARP_OK)
        return warp_fail(WARP_KERNEL_FAULT, "the device was lost on %s: %s", match->bench->key,
                         warp_error_message());
    return WARP_OK;
}

static warp_status run_jobs(session *run, testbed *bed, const job_list *list) {
    cJSON *device = testbed_describe(bed);
    document_add_device(run->document, device);
    display shown = display_begin(device, list, false);
    for (size_t first = 0; first < list->count && !interrupt_signal(); first += HEAT_CASES) {
        heat next;
        WARP_TRY(heat_open(run->script, bed, list->jobs + first,
                           MIN(list->count - first, HEAT_CASES), &next));
        for (size_t i = 0; i < next.count && !interrupt_signal(); i++)
            WARP_TRY(run_contest(run, &next.contests[i], &shown));
        heat_close(&next);
    }
    return WARP_OK;
}

static void run_backend(session *run, warp_backend backend, const job_list *list) {
    warp_device *device = NULL;
    testbed *bed = NULL;
    warp_status status = warp_device_open(backend, 0, &device);
    if (status == WARP_OK)
        status = testbed_open(device, run->options.testbed, &bed);
    if (status == WARP_OK)
        status = run_jobs(run, bed, list);
    if (status != WARP_OK)
        complain(run, status == WARP_NO_DEVICE ? EXIT_RIGHT : EXIT_COULD_NOT_RUN);
    testbed_close(bed);
    warp_device_close(device);
}

/* The GPU backends come first, so by cpu's turn it is known whether `auto` needs it. */
static void run_backends(session *run) {
    bool found_gpu = false;
    for (warp_backend backend = 0; backend < WARP_BACKEND_END && !interrupt_signal(); backend++) {
        bool is_gpu = backend_is_gpu(backend);
        bool auto_too = is_gpu ? warp_device_count(backend) > 0 : backend == WARP_CPU && !found_gpu;
        found_gpu |= is_gpu && auto_too;
        job_list list = gather_jobs(&run->plan, warp_backend_name(backend), auto_too);
        if (list.count)
            run_backend(run, backend, &list);
        free(list.jobs);
    }
}

static void carry_out(session *run) {
    run->document = document_create();
    interrupt_catch();
    run_backends(run);
    if (!interrupt_signal() && !run->something_ran) {
        warp_fail(WARP_NO_DEVICE, "nothing ran: every case was skipped");
        complain(run, EXIT_COULD_NOT_RUN);
    }
    if ((run->something_ran || !interrupt_signal()) &&
        write_results(run, interrupt_signal()) != WARP_OK)
        complain(run, EXIT_COULD_NOT_RUN);
    cJSON_Delete(run->document);
    interrupt_pass_on();
}

static warp_status prepare(session *run, int argc, char **argv) {
    run_options *options = &run->options;
    WARP_TRY(options_parse(argc, argv, options));
    if (options->compile || options->help || options->overrides.strategy ||
        options->output_directory || options->timeout_s)
        return warp_fail(WARP_INVALID_ARGUMENT, "that option is for reduce-bench; see --help");
    options->overrides.strategy = "auto";
    return agenda_draw_up(options, &run->plan);
}

exit_code bridge_main(int argc, char **argv, const bridge_script *script) {
    session run = {.script = script};
    if (prepare(&run, argc, argv) != WARP_OK)
        complain(&run, EXIT_BAD_INPUT);
    else if (run.options.dry_run)
        agenda_print(&run.plan);
    else
        carry_out(&run);
    agenda_free(&run.plan);
    options_free(&run.options);
    return run.outcome;
}
