#include "run/supervisor/site.h"

#include "run/document.h"
#include "run/peer_modules.h"
#include "run/supervisor/crew.h"
#include "run/supervisor/display.h"
#include "run/supervisor/interrupt.h"
#include "run/supervisor/progress.h"
#include "support/json.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <string.h>

typedef struct visit {
    run *whole;
    site where;
    crew team;
    progress line;
    display table;
    bool table_begun;
    size_t published_count; /* of the jobs */
} visit;

static void count_row(run *whole, row_status status, bool is_peer) {
    whole->row_counts[status]++;
    if (status != ROW_FAIL && status != ROW_ERROR)
        return;
    if (is_peer)
        whole->excused_count++;
    else
        whole->outcome =
            exit_code_merge(whole->outcome, status == ROW_FAIL ? EXIT_WRONG : EXIT_COULD_NOT_RUN);
}

static void show_row(visit *here, const cJSON *row, bool is_peer) {
    count_row(here->whole, row_status_of(row), is_peer);
    if (here->table_begun) {
        progress_clear(&here->line);
        display_row(&here->table, row);
    }
}

static void publish_row(visit *here, const job *one) {
    bool is_peer = peer_named(one->strategy);
    if (is_peer)
        cJSON_AddTrueToObject(one->row, "peer");
    const cJSON *rejected = json_member(one->row, "rejected"), *candidate;
    cJSON_ArrayForEach(candidate, rejected) {
        show_row(here, candidate, false);
    }
    show_row(here, one->row, is_peer);
    document_add_row(here->whole->document, one->bench, one->row);
}

static bool is_absent(const crew *team) {
    return !team->device && team->refusal == WARP_NO_DEVICE;
}

/* `all` means those that apply; if none does, the skips stay to say why. */
static void publish_case(visit *here, const job *first, const job *end) {
    bool any_applies = false;
    for (const job *one = first; one < end; one++)
        any_applies = any_applies || (one->row && row_status_of(one->row) != ROW_SKIP);
    bool only_looked =
        here->where.is_gpu && is_absent(&here->team) && strcmp(first->bench->backend, "auto") == 0;
    for (const job *one = first; one < end; one++) {
        if (!one->row || only_looked || (any_applies && row_status_of(one->row) == ROW_SKIP))
            cJSON_Delete(one->row);
        else
            publish_row(here, one);
    }
}

/* Cases appear in the config's order, whichever worker finishes first. */
static void publish(visit *here, bool unfinished_too) {
    const job_list *list = &here->team.list;
    if (here->team.device && !here->table_begun) {
        progress_clear(&here->line);
        if (json_member(here->team.device, "warning"))
            terminal_message("%s", json_member_text(here->team.device, "warning"));
        here->table = display_begin(here->team.device, list, here->whole->options->compile);
        here->table_begun = true;
    }
    while (here->published_count < list->count) {
        const job *first = &list->jobs[here->published_count], *end = first;
        for (; end < list->jobs + list->count && end->bench == first->bench; end++)
            if (!end->row && !unfinished_too)
                return;
        publish_case(here, first, end);
        here->published_count += (size_t)(end - first);
    }
}

/* Where no worker ever started there is no table, and one message stands for all the rows. */
static void explain_refusal(const visit *here, size_t rows_added) {
    const crew *team = &here->team;
    run *whole = here->whole;
    if (team->device || team->refusal == WARP_OK || rows_added == 0)
        return;
    terminal_message("%s %s: %s", team->site, is_absent(team) ? "is absent" : "cannot be used",
                     team->refusal_reason);
    if (team->refusal == WARP_INVALID_ARGUMENT)
        whole->outcome = exit_code_merge(whole->outcome, EXIT_BAD_INPUT);
    else if (here->where.demanded || !is_absent(team))
        whole->outcome = exit_code_merge(whole->outcome, EXIT_COULD_NOT_RUN);
}

static size_t row_count(const run *whole) {
    size_t count = 0;
    for (row_status status = 0; status < ROW_STATUS_END; status++)
        count += whole->row_counts[status];
    return count;
}

/* Nothing may run beside a measurement, and a GPU is one process's to use. */
static bool runs_side_by_side(const run_options *options, site where) {
    bool is_timed =
        strcmp(where.name, warp_backend_name(WARP_CPU)) == 0 && !options->testbed.check_only;
    return !where.is_gpu && !is_timed;
}

bool site_run(run *whole, site where, job_list list) {
    visit here = {.whole = whole,
                  .where = where,
                  .team = {.site = where.name,
                           .options = whole->options,
                           .plan = whole->plan,
                           .list = list,
                           .side_by_side = runs_side_by_side(whole->options, where)},
                  .line = progress_begin(where.name)};
    /* Workers side by side must not spin on each other's cores. No timed site comes after these. */
    if (here.team.side_by_side && list.count > 0)
        setenv("OMP_WAIT_POLICY", "passive", 0);
    size_t rows_before = row_count(whole);
    while (!interrupt_signal() && crew_step(&here.team)) {
        publish(&here, false);
        progress_draw(&here.line, &list);
    }
    progress_clear(&here.line);
    publish(&here, true);
    explain_refusal(&here, row_count(whole) - rows_before);
    if (here.team.bad_input)
        whole->outcome = exit_code_merge(whole->outcome, EXIT_BAD_INPUT);
    if (here.team.device) {
        document_add_device(whole->document, here.team.device);
        putchar('\n');
    }
    crew_disband(&here.team);
    free(list.jobs);
    return !is_absent(&here.team);
}
