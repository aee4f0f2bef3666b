#include "run/cluster/survey.h"

#include "support/json.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <string.h>

static void warn_of_shared_gpus(const ledger *book) {
    for (size_t i = 0; i < book->device_count; i++) {
        const cJSON *later = book->devices[i];
        if (!*json_member_text(later, "pci_bus_id") || !cJSON_IsTrue(json_member(later, "timed")))
            continue;
        for (size_t j = 0; j < i; j++) {
            const cJSON *earlier = book->devices[j];
            if (!json_same_text(earlier, later, "host") ||
                !json_same_text(earlier, later, "pci_bus_id"))
                continue;
            terminal_message("%s and %s are one card, so they spoil each other's times; start one "
                             "rank for each GPU",
                             json_member_text(earlier, "label"), json_member_text(later, "label"));
            break;
        }
    }
}

static exit_code report_missing_gpus(const ledger *book) {
    bool found_gpu = false, *fell_back = allocate(book->device_count, sizeof *fell_back);
    for (size_t i = 0; i < book->entry_count; i++) {
        const ledger_entry *entry = &book->entries[i];
        if (entry->device != NO_DEVICE && strcmp(entry->bench->backend, "auto") == 0)
            *(entry->stage == WARP_CPU ? &fell_back[entry->device] : &found_gpu) = true;
    }
    exit_code outcome = EXIT_RIGHT;
    for (size_t i = 0; found_gpu && i < book->device_count; i++) {
        if (!fell_back[i])
            continue;
        terminal_message("%s: this rank found no GPU, though others did",
                         json_member_text(book->devices[i], "label"));
        outcome = EXIT_COULD_NOT_RUN;
    }
    free(fell_back);
    return outcome;
}

exit_code survey_ranks(const ledger *book) {
    warn_of_shared_gpus(book);
    return report_missing_gpus(book);
}
