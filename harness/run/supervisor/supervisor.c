#include "run/supervisor/supervisor.h"

#include "run/cluster/relay.h"
#include "run/cluster/share.h"
#include "run/cluster/standings.h"
#include "run/cluster/survey.h"
#include "run/document.h"
#include "run/supervisor/interrupt.h"
#include "run/supervisor/tour.h"
#include "run/tune/winners.h"
#include "support/json.h"
#include "support/terminal.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>

static const double default_silence_s = 60, least_silence_s = 3;
static const double default_slow_share = 0.1;

static void begin_table(run *whole, const cJSON *device, const job_list *list) {
    ledger_begin_table(&whole->book, device, list, whole->options->compile);
}

static void add_row(run *whole, int stage, const job *one) {
    ledger_add(&whole->book, stage, one);
}

static void end_table(run *whole) {
    ledger_end_table(&whole->book);
}

static const outlet ledger_outlet = {begin_table, add_row, end_table};

static void print_raised_ceilings(const cJSON *document) {
    const cJSON *devices = json_member(json_member(document, "environment"), "devices"), *device;
    cJSON_ArrayForEach(device, devices) {
        double ceiling = json_member_number(device, "ceiling_gb_per_s");
        if (ceiling > json_member_number(device, "read_gb_per_s"))
            terminal_print(stdout, TONE_PLAIN,
                           "%s: a large cold row raised the ceiling to %s GB/s\n",
                           display_label(device), format_number(ceiling).text);
    }
}

static void print_summary(const ledger *book) {
    const size_t *counts = book->row_counts;
    printf("%zu passed, %zu failed, %zu ended in error, %zu skipped", counts[ROW_PASS],
           counts[ROW_FAIL], counts[ROW_ERROR], counts[ROW_SKIP]);
    if (book->excused_count > 0)
        printf("; %zu of the faults are peers', which set no exit code", book->excused_count);
    putchar('\n');
    fflush(stdout);
}

static void write_results(run *whole, const cJSON *document) {
    const word_list *paths = &whole->options->result_paths;
    for (size_t i = 0; i < paths->count; i++) {
        warp_status status = whole->options->tune
                                 ? winners_write(json_member(document, "results"), paths->words[i])
                                 : results_write(document, paths->words[i]);
        if (status != WARP_OK) {
            terminal_message("%s", warp_error_message());
            run_note(whole, EXIT_COULD_NOT_RUN);
        }
    }
}

/* A slow device sets the exit code only where the user has said how slow. */
static void compare_devices(run *whole) {
    double slow_share = whole->options->slow_share;
    if (whole->team->mpi)
        run_note(whole, survey_ranks(&whole->book));
    if (!tour_repeats_cases(whole) || whole->options->tune)
        return;
    exit_code found =
        standings_judge(&whole->book, slow_share > 0 ? slow_share : default_slow_share);
    if (found != EXIT_SLOWER || slow_share > 0)
        run_note(whole, found);
}

static void wind_up(run *whole, cJSON *document) {
    const size_t *counts = whole->book.row_counts;
    bool something_ran = counts[ROW_PASS] + counts[ROW_FAIL] + counts[ROW_ERROR] > 0;
    compare_devices(whole);
    ledger_close(&whole->book, document);
    run_note(whole, whole->book.outcome);
    print_raised_ceilings(document);
    print_summary(&whole->book);
    if (interrupt_signal()) {
        cJSON_AddTrueToObject(json_member(document, "environment"), "interrupted");
        terminal_message("interrupted; the finished rows are kept");
    } else if (!something_ran) {
        terminal_message("nothing ran%s", counts[ROW_SKIP] ? ": every case was skipped" : "");
        run_note(whole, EXIT_COULD_NOT_RUN);
    }
    /* A run that ended before its first row leaves an older file alone. */
    if (something_ran || (counts[ROW_SKIP] > 0 && !interrupt_signal()))
        write_results(whole, document);
}

static void lead(run *whole) {
    cJSON *document = document_create();
    whole->out = &ledger_outlet;
    tour_sites(whole);
    relay_gather(whole);
    wind_up(whole, document);
    cJSON_Delete(document);
}

static void follow(run *whole) {
    whole->out = &relay_outlet;
    tour_sites(whole);
    relay_finish(whole);
}

static exit_code carry_out(const run_options *options, const agenda *plan, ranks *team) {
    run whole = {.options = options, .plan = plan, .team = team};
    if (team->mpi && !options->every_rank)
        whole.owners = share_out(plan, team->place.count);
    interrupt_catch();
    (team->place.rank == 0 ? lead : follow)(&whole);
    free(whole.owners);
    interrupt_pass_on();
    return whole.outcome;
}

/* Rank 0 alone reads the config, which may be a pipe, and checks the files that it will write. */
static bool agree_on_agenda(const run_options *options, const ranks *team, agenda *plan) {
    int rank = team->place.rank;
    *plan = (agenda){0};
    bool is_sound = rank > 0 || agenda_draw_up(options, plan) == WARP_OK;
    if (!is_sound)
        terminal_message("%s", warp_error_message());
    if (!ranks_all(team, is_sound))
        return false;
    ranks_broadcast(team, &plan->config_text);
    ranks_broadcast(team, &plan->tuning_text);
    is_sound = rank == 0 || agenda_expand(options, plan) == WARP_OK;
    if (!is_sound)
        terminal_message("rank %d: %s", rank, warp_error_message());
    return ranks_all(team, is_sound);
}

exit_code supervise(const run_options *options) {
    double timeout_s = options->timeout_s;
    ranks team;
    if (ranks_join(&team, timeout_s > 0 ? fmax(timeout_s, least_silence_s) : default_silence_s) !=
        WARP_OK) {
        terminal_message("%s", warp_error_message());
        return EXIT_BAD_INPUT;
    }
    agenda plan;
    exit_code outcome = EXIT_RIGHT;
    if (!agree_on_agenda(options, &team, &plan))
        outcome = EXIT_BAD_INPUT;
    else if (!options->dry_run)
        outcome = carry_out(options, &plan, &team);
    else if (team.place.rank == 0)
        agenda_print(&plan);
    agenda_free(&plan);
    return (exit_code)ranks_leave(&team, (int)outcome);
}
