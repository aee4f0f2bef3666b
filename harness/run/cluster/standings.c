#include "run/cluster/standings.h"

#include "support/json.h"
#include "support/memory.h"
#include "support/table.h"
#include "support/units.h"

#include <stdlib.h>
#include <string.h>

/* A bad memory slows the large rows alone, so a minority must be enough; one noisy row must not. */
static const double slow_rows_share = 0.25;

typedef struct standing {
    size_t compared_rows, wrong_rows, slow_rows;
    size_t odd_rows; /* of the wrong ones, those that passed the check */
    double *time_ratios;
    size_t timed_rows;
} standing;

/* One device's row. Those of one `bout` ran the same thing on the same model. */
typedef struct attempt {
    char *bout;
    result_row row;
    standing *of_device;
} attempt;

static int by_bout(const void *left, const void *right) {
    return strcmp(((const attempt *)left)->bout, ((const attempt *)right)->bout);
}

static size_t list_attempts(const ledger *book, standing *standings, attempt *attempts) {
    size_t count = 0;
    for (size_t i = 0; i < book->entry_count; i++) {
        const ledger_entry *entry = &book->entries[i];
        if (entry->device == NO_DEVICE || json_member(entry->row, "peer") ||
            row_status_of(entry->row) == ROW_SKIP)
            continue;
        result_row row = row_read(entry->row);
        attempts[count++] = (attempt){
            text_format("%d %p %s %g %s", entry->stage, (const void *)entry->bench, row.strategy,
                        json_member_number(book->devices[entry->device], "processors"), row.device),
            row, &standings[entry->device]};
    }
    qsort(attempts, count, sizeof *attempts, by_bout);
    return count;
}

/* Then their bits must be the same, though any within the bound pass the check. */
static bool share_a_repeatable_plan(const result_row *a, const result_row *b) {
    return a->status == ROW_PASS && b->status == ROW_PASS &&
           cJSON_IsTrue(json_member(a->json, "repeatable")) &&
           strcmp(json_member_text(a->json, "plan"), json_member_text(b->json, "plan")) == 0;
}

/* Whether no majority of those with its plan has its bits. */
static bool is_outvoted(const result_row *row, const attempt *bout, size_t count) {
    long lead = 0;
    bool is_opposed = false;
    for (const attempt *other = bout; other < bout + count; other++) {
        if (!share_a_repeatable_plan(row, &other->row))
            continue;
        bool agrees = strcmp(row->output_hash, other->row.output_hash) == 0;
        lead += agrees ? 1 : -1;
        is_opposed |= !agrees;
    }
    return is_opposed && lead <= 0;
}

static void judge_answers(const attempt *bout, size_t count) {
    bool any_passed = false, all_agree = true;
    for (const attempt *one = bout; one < bout + count; one++) {
        any_passed |= one->row.status == ROW_PASS;
        all_agree &= strcmp(one->row.output_hash, bout->row.output_hash) == 0;
    }
    for (const attempt *one = bout; one < bout + count; one++) {
        bool has_odd_bits = !all_agree && is_outvoted(&one->row, bout, count);
        if (has_odd_bits)
            terminal_print(stdout, TONE_BAD,
                           "%s: other bits than the same plan gave elsewhere: %s %s\n",
                           one->row.replica, one->row.method, one->row.key);
        one->of_device->compared_rows++;
        one->of_device->wrong_rows += has_odd_bits || (any_passed && one->row.status != ROW_PASS);
        one->of_device->odd_rows += has_odd_bits;
    }
}

static int by_median(const void *left, const void *right) {
    double a = ((const median_estimate *)left)->median,
           b = ((const median_estimate *)right)->median;
    return (a > b) - (a < b);
}

/* Against the middle device, or the faster of the two middle ones. */
static void judge_times(const attempt *bout, size_t count, double slow_share) {
    median_estimate *times = allocate(count, sizeof *times);
    size_t timed_count = 0;
    for (const attempt *one = bout; one < bout + count; one++)
        if (row_is_timed(&one->row))
            times[timed_count++] = one->row.time_ns;
    qsort(times, timed_count, sizeof *times, by_median);
    for (const attempt *one = bout; timed_count > 1 && one < bout + count; one++) {
        if (!row_is_timed(&one->row))
            continue;
        const median_estimate usual = times[(timed_count - 1) / 2];
        standing *own = one->of_device;
        own->slow_rows += one->row.time_ns.low > usual.high * (1 + slow_share);
        own->time_ratios = grow(own->time_ratios, own->timed_rows, sizeof *own->time_ratios);
        own->time_ratios[own->timed_rows++] = one->row.time_ns.median / usual.median;
    }
    free(times);
}

static void judge_bouts(const ledger *book, standing *standings, double slow_share) {
    attempt *attempts = allocate(book->entry_count, sizeof *attempts);
    size_t count = list_attempts(book, standings, attempts);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_bout(&attempts[first], &attempts[end]) == 0)
            end++;
        if (end - first < 2)
            continue;
        judge_answers(&attempts[first], end - first);
        judge_times(&attempts[first], end - first, slow_share);
    }
    for (size_t i = 0; i < count; i++) {
        free(attempts[i].bout);
        row_release(&attempts[i].row);
    }
    free(attempts);
}

static bool is_slow(const standing *own) {
    return own->slow_rows > 0 &&
           (double)own->slow_rows >= slow_rows_share * (double)own->timed_rows;
}

static void record(const standing *own, cJSON *device, table *lines) {
    const char *word = own->wrong_rows ? "wrong" : is_slow(own) ? "slow" : "ok";
    double time_ratio = median_with_interval(own->time_ratios, own->timed_rows).median;
    cJSON *entry = cJSON_AddObjectToObject(device, "standing");
    cJSON_AddStringToObject(entry, "verdict", word);
    cJSON_AddNumberToObject(entry, "compared_rows", (double)own->compared_rows);
    cJSON_AddNumberToObject(entry, "wrong_rows", (double)own->wrong_rows);
    cJSON_AddNumberToObject(entry, "slow_rows", (double)own->slow_rows);
    if (own->timed_rows > 0)
        cJSON_AddNumberToObject(entry, "time_ratio", time_ratio);

    table_add(lines,
              own->wrong_rows ? TONE_BAD
              : is_slow(own)  ? TONE_WARNING
                              : TONE_GOOD,
              "%s", word);
    table_add(lines, TONE_PLAIN, "%zu", own->compared_rows);
    table_add(lines, TONE_PLAIN, "%zu", own->wrong_rows);
    table_add(lines, TONE_PLAIN, "%s",
              own->timed_rows ? format_exact((double)own->slow_rows).text : "");
    table_add(lines, TONE_PLAIN, "%s", format_number(time_ratio).text);
    table_add(lines, TONE_PLAIN, "%s", json_member_text(device, "label"));
    table_add(lines, TONE_PLAIN, "%s", json_member_text(device, "pci_bus_id"));
}

exit_code standings_judge(ledger *book, double slow_share) {
    static const table_column columns[] = {
        {"standing", false},  {"rows", true},    {"wrong", true},   {"slow", true},
        {"time/usual", true}, {"device", false}, {"PCI bus", false}};
    table lines = {.columns = columns, .column_count = COUNT_OF(columns)};
    standing *standings = allocate(book->device_count, sizeof *standings);
    judge_bouts(book, standings, slow_share);
    exit_code outcome = EXIT_RIGHT;
    for (size_t i = 0; i < book->device_count; i++) {
        const standing *own = &standings[i];
        if (own->compared_rows > 0)
            record(own, book->devices[i], &lines);
        outcome = exit_code_merge(outcome, own->odd_rows  ? EXIT_WRONG
                                           : is_slow(own) ? EXIT_SLOWER
                                                          : EXIT_RIGHT);
        free(own->time_ratios);
    }
    if (table_row_count(&lines) > 0) {
        table_print(&lines, stdout);
        putchar('\n');
    }
    table_free(&lines);
    free(standings);
    return outcome;
}
