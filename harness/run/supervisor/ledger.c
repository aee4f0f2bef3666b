#include "run/supervisor/ledger.h"

#include "run/document.h"
#include "run/peer_modules.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <stdlib.h>

void ledger_begin_table(ledger *book, const cJSON *device, const job_list *list, bool compile) {
    if (json_member(device, "warning"))
        terminal_message("%s", json_member_text(device, "warning"));
    book->devices = grow(book->devices, book->device_count, sizeof(cJSON *));
    book->devices[book->device_count++] = cJSON_Duplicate(device, true);
    book->table = display_begin(device, list, compile);
    book->in_table = true;
}

static void show_row(ledger *book, const cJSON *row, bool is_peer) {
    row_status status = row_status_of(row);
    book->row_counts[status]++;
    if (book->in_table)
        display_row(&book->table, row);
    if (status != ROW_FAIL && status != ROW_ERROR)
        return;
    if (is_peer)
        book->excused_count++;
    else
        book->outcome = exit_code_merge(book->outcome, exit_code_of(status));
}

void ledger_add(ledger *book, int stage, const job *one) {
    bool is_peer = !one->bench->kernel && peer_named(one->strategy);
    if (is_peer)
        cJSON_AddTrueToObject(one->row, "peer");
    const cJSON *rejected = json_member(one->row, "rejected"), *candidate;
    cJSON_ArrayForEach(candidate, rejected) {
        show_row(book, candidate, false);
    }
    show_row(book, one->row, is_peer);
    book->entries = grow(book->entries, book->entry_count, sizeof *book->entries);
    book->entries[book->entry_count] =
        (ledger_entry){.stage = stage,
                       .device = book->in_table ? (int)book->device_count - 1 : NO_DEVICE,
                       .arrival = book->entry_count,
                       .bench = one->bench,
                       .row = one->row};
    book->entry_count++;
}

void ledger_end_table(ledger *book) {
    if (book->in_table)
        putchar('\n');
    book->in_table = false;
}

static int in_documents_order(const void *left, const void *right) {
    const ledger_entry *a = left, *b = right;
    if (a->stage != b->stage)
        return a->stage - b->stage;
    if (a->bench != b->bench)
        return a->bench < b->bench ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void ledger_close(ledger *book, cJSON *document) {
    if (book->entries)
        qsort(book->entries, book->entry_count, sizeof *book->entries, in_documents_order);
    for (size_t i = 0; i < book->device_count; i++)
        document_add_device(document, book->devices[i]);
    for (size_t i = 0; book->entries && i < book->entry_count; i++)
        document_add_row(document, book->entries[i].bench, book->entries[i].row);
    document_finish(document);
    free(book->devices);
    free(book->entries);
}
