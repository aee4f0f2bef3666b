#include "run/supervisor/site.h"

#include "run/supervisor/crew.h"
#include "run/supervisor/interrupt.h"
#include "run/supervisor/progress.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <string.h>

typedef struct visit {
    run *whole;
    const site *where;
    crew team;
    progress line;
    bool table_begun;
    size_t published_count; /* of the jobs */
    size_t row_count;
} visit;

static void add_marks(cJSON *object, const site *where) {
    const cJSON *mark;
    cJSON_ArrayForEach(mark, where->marks) {
        cJSON_AddItemToObject(object, mark->string, cJSON_Duplicate(mark, true));
    }
}

static void begin_table(visit *here) {
    progress_clear(&here->line);
    add_marks(here->team.device, here->where);
    if (here->where->marks->child)
        cJSON_AddStringToObject(here->team.device, "label", here->where->label);
    here->whole->out->begin_table(here->whole, here->team.device, &here->team.list);
    here->table_begun = true;
}

static void publish_row(visit *here, const job *one) {
    progress_clear(&here->line);
    add_marks(one->row, here->where);
    here->whole->out->add_row(here->whole, here->where->stage, one);
    here->row_count++;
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
        here->where->is_gpu && is_absent(&here->team) && strcmp(first->bench->backend, "auto") == 0;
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
    if (here->team.device && !here->table_begun)
        begin_table(here);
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
static void explain_refusal(const visit *here) {
    const crew *team = &here->team;
    if (team->device || team->refusal == WARP_OK || here->row_count == 0)
        return;
    terminal_message("%s %s: %s", here->where->label,
                     is_absent(team) ? "is absent" : "cannot be used", team->refusal_reason);
    if (team->refusal == WARP_INVALID_ARGUMENT)
        run_note(here->whole, EXIT_BAD_INPUT);
    else if (here->where->demanded || !is_absent(team))
        run_note(here->whole, EXIT_COULD_NOT_RUN);
}

/* Nothing may run beside a measurement, and a GPU is one process's to use. */
static bool runs_side_by_side(const run_options *options, const site *where) {
    bool is_timed = where->stage == WARP_CPU && !options->testbed.check_only;
    return !where->is_gpu && !is_timed;
}

bool site_run(run *whole, const site *where, job_list list) {
    visit here = {.whole = whole,
                  .where = where,
                  .team = {.site = where->name,
                           .seat = &where->seat,
                           .options = whole->options,
                           .plan = whole->plan,
                           .list = list,
                           .side_by_side = runs_side_by_side(whole->options, where)},
                  .line = progress_begin(where->label)};
    /* Workers side by side must not spin on each other's cores. No timed site comes after these. */
    if (here.team.side_by_side && list.count > 0)
        setenv("OMP_WAIT_POLICY", "passive", 0);
    while (!interrupt_signal() && crew_step(&here.team)) {
        publish(&here, false);
        progress_draw(&here.line, &list);
        ranks_attend(whole->team);
    }
    progress_clear(&here.line);
    publish(&here, true);
    explain_refusal(&here);
    if (here.team.bad_input)
        run_note(whole, EXIT_BAD_INPUT);
    if (here.table_begun)
        whole->out->end_table(whole);
    bool is_present = !is_absent(&here.team);
    crew_disband(&here.team);
    cJSON_Delete(here.team.device);
    free(list.jobs);
    return is_present;
}
