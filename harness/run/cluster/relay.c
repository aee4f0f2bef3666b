/* The messages: {"device"} begins a table and {} ends one, {"stage", "case", "row"} is a row, and
 * {"outcome"} comes last. */
#include "run/cluster/relay.h"

#include "run/supervisor/interrupt.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <string.h>

static void send_device(run *whole, const cJSON *device, const job_list *list) {
    (void)list;
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObject(message, "device", cJSON_Duplicate(device, true));
    ranks_post(whole->team, message);
}

static void send_row(run *whole, int stage, const job *one) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, "stage", stage);
    cJSON_AddNumberToObject(message, "case", (double)one->case_index);
    cJSON_AddItemToObject(message, "row", one->row);
    ranks_post(whole->team, message);
}

static void send_end_of_table(run *whole) {
    ranks_post(whole->team, cJSON_CreateObject());
}

const outlet relay_outlet = {send_device, send_row, send_end_of_table};

void relay_finish(run *whole) {
    if (interrupt_signal())
        return;
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, "outcome", whole->outcome);
    ranks_post(whole->team, message);
    ranks_sign_off(whole->team);
}

static job job_of(const run *whole, const cJSON *message) {
    job one = {.case_index = (size_t)json_member_number(message, "case"),
               .row = json_member(message, "row")};
    one.bench = &whole->plan->cases->cases[one.case_index];
    one.strategy = json_member_text(one.row, "strategy");
    return one;
}

static void begin_table(run *whole, const cJSON *opening) {
    job_list list = {0};
    for (const cJSON *next = opening->next; json_member(next, "row"); next = next->next) {
        list.jobs = grow(list.jobs, list.count, sizeof *list.jobs);
        list.jobs[list.count++] = job_of(whole, next);
    }
    ledger_begin_table(&whole->book, json_member(opening, "device"), &list,
                       whole->options->compile);
    free(list.jobs);
}

static void replay(run *whole, cJSON *message, bool *has_row) {
    if (json_member(message, "device")) {
        begin_table(whole, message);
    } else if (json_member(message, "row")) {
        job one = job_of(whole, message);
        has_row[one.case_index] = true;
        cJSON_DetachItemViaPointer(message, one.row);
        ledger_add(&whole->book, (int)json_member_number(message, "stage"), &one);
    } else {
        ledger_end_table(&whole->book);
        run_note(whole, (exit_code)json_number(json_member(message, "outcome"), EXIT_RIGHT));
    }
}

/* Nobody knows what `auto` would have been there; the run's first device is the likeliest. */
static const char *likely_backend(const run *whole, const bench_case *bench) {
    if (strcmp(bench->backend, "auto") != 0)
        return bench->backend;
    return whole->book.device_count ? json_member_text(whole->book.devices[0], "backend")
                                    : warp_backend_name(WARP_CPU);
}

static void write_off(run *whole, int rank, const bool *has_row) {
    char *reason = text_format("rank %d was silent for %.3g s: it has died or hung", rank,
                               whole->team->silence_limit_s);
    terminal_message("%s", reason);
    run_note(whole, EXIT_COULD_NOT_RUN);
    for (size_t i = 0; i < whole->plan->chosen_count; i++) {
        if (!run_gives_to(whole, i, rank) || has_row[whole->plan->chosen[i]])
            continue;
        const bench_case *bench = &whole->plan->cases->cases[whole->plan->chosen[i]];
        const job lost = {.bench = bench,
                          .strategy = bench->strategy,
                          .row =
                              row_create(bench, likely_backend(whole, bench), "", bench->strategy)};
        row_conclude(lost.row, bench, ROW_ERROR, reason);
        cJSON_AddNumberToObject(lost.row, "rank", rank);
        ledger_add(&whole->book, WARP_BACKEND_END, &lost);
    }
    free(reason);
}

void relay_gather(run *whole) {
    for (int rank = 1; rank < whole->team->place.count; rank++) {
        cJSON *messages, *message;
        bool finished = ranks_collect(whole->team, rank, &messages);
        bool *has_row = allocate(whole->plan->cases->count, sizeof *has_row);
        cJSON_ArrayForEach(message, messages) {
            replay(whole, message, has_row);
        }
        ledger_end_table(&whole->book);
        if (!finished && interrupt_signal())
            terminal_message("rank %d had not finished", rank);
        else if (!finished)
            write_off(whole, rank, has_row);
        free(has_row);
        cJSON_Delete(messages);
    }
}
