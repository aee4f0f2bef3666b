#include "run/supervisor/display.h"

#include "results/rows.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/terminal.h"
#include "support/text.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Rows appear before the later ones are known, so numbers have fixed widths and free text comes
 * last. */
typedef enum column {
    THROUGHPUT,
    TIME,
    SPREAD,
    BANDWIDTH,
    READ_SHARE,
    MOVED,
    CONFLICTS,
    ULPS,
    BOUND_SHARE,
    REGISTERS,
    SHARED,
    SPILLS,
    OCCUPANCY,
    COLUMN_COUNT
} column;

static short_text format_count(double count) {
    return isnan(count) ? format_number(count) : format_exact(count);
}

static const struct {
    const char *title;
    int width;
    short_text (*format)(double value);
} columns[] = {
    [TIME] = {"time", 8, format_time},
    [SPREAD] = {"+-", 6, format_percent},
    [BANDWIDTH] = {"GB/s", 7, format_number},
    [READ_SHARE] = {"of read", 7, format_percent},
    [THROUGHPUT] = {"G calls/s", 9, format_number},
    [MOVED] = {"moved/needed", 12, format_number},
    [CONFLICTS] = {"conflicts", 9, format_count},
    [ULPS] = {"error/ulp", 9, format_number},
    [BOUND_SHARE] = {"of bound", 8, format_percent},
    [REGISTERS] = {"registers", 9, format_count},
    [SHARED] = {"shared", 9, format_bytes},
    [SPILLS] = {"spills", 8, format_bytes},
    [OCCUPANCY] = {"occupancy", 9, format_percent},
};

enum { VERDICT_WIDTH = 7 };

static unsigned span(column first, column last) {
    return (2U << last) - (1U << first);
}

static unsigned choose_columns(const cJSON *device, const job_list *list, bool compile) {
    if (compile)
        return span(REGISTERS, OCCUPANCY);
    bool timed = cJSON_IsTrue(json_member(device, "timed"));
    bool emulated = cJSON_IsTrue(json_member(device, "emulated"));
    unsigned shown = 0;
    for (const job *one = list->jobs; one < list->jobs + list->count; one++) {
        if (one->bench->primitive)
            shown |= timed ? span(THROUGHPUT, SPREAD) : 0;
        else
            shown |= (timed ? span(TIME, READ_SHARE) : 0) |
                     (emulated ? span(MOVED, CONFLICTS) : 0) | span(ULPS, BOUND_SHARE);
    }
    return json_member(device, "read_gb_per_s") ? shown : shown & ~span(READ_SHARE, READ_SHARE);
}

/* An upper limit on the width of "auto:warp_shared block=256". */
static int method_width(const job *one) {
    size_t width = strlen(one->strategy), longest_choice = 0;
    const reduce_strategy_info *ours;
    for (size_t i = 0; (ours = reduce_strategy_at(i)); i++)
        longest_choice = MAX(longest_choice, strlen(":") + strlen(ours->name));
    if (strcmp(one->strategy, "auto") == 0 && !one->bench->primitive)
        width += longest_choice;
    for (size_t i = 0; i < one->bench->constant_count; i++) {
        const reduce_constant *constant = &one->bench->constants[i];
        width += strlen(" =") + strlen(constant->name) +
                 strlen(format_exact((double)constant->value).text);
    }
    return (int)width;
}

const char *display_label(const cJSON *device) {
    return json_member_text(device, json_member(device, "label") ? "label" : "backend");
}

static void print_device(const cJSON *device) {
    terminal_print(stdout, TONE_HEADING, "%s: %s", display_label(device),
                   json_member_text(device, "device"));
    if (json_member(device, "read_gb_per_s"))
        printf("; reads %s GB/s, and an empty kernel takes %s",
               format_number(json_member_number(device, "read_gb_per_s")).text,
               format_time(json_member_number(device, "launch_floor_ns")).text);
    putchar('\n');
}

display display_begin(const cJSON *device, const job_list *list, bool compile) {
    display shown = {.columns = choose_columns(device, list, compile),
                     .method_width = strlen("strategy"),
                     .read_gb_per_s = json_member_number(device, "read_gb_per_s")};
    for (size_t i = 0; i < list->count; i++)
        shown.method_width = MAX(shown.method_width, method_width(&list->jobs[i]));
    print_device(device);
    printf("%-*s", VERDICT_WIDTH, "verdict");
    for (column at = 0; at < COLUMN_COUNT; at++)
        if (shown.columns >> at & 1)
            printf("  %*s", columns[at].width, columns[at].title);
    printf("  %-*s  case\n", shown.method_width, "strategy");
    fflush(stdout);
    return shown;
}

static void print_numbers(const display *shown, const result_row *row) {
    const cJSON *resources = json_member(row->json, "resources");
    const double values[] = {
        [TIME] = row->time_ns.median,
        [SPREAD] = (row->time_ns.high - row->time_ns.low) / 2 / row->time_ns.median,
        [BANDWIDTH] = row->gb_per_s,
        [READ_SHARE] = row->gb_per_s / shown->read_gb_per_s,
        [THROUGHPUT] = json_member_number(row->json, "ops_per_s") / 1e9,
        [MOVED] = row->bytes > 0 ? row->bytes_moved / row->bytes : NAN,
        [CONFLICTS] = json_member_number(json_member(row->json, "counters"), "bank_conflicts"),
        [ULPS] = json_member_number(row->json, "error_ulps"),
        [BOUND_SHARE] = row->error_share,
        [REGISTERS] = json_member_number(resources, "registers"),
        [SHARED] = json_member_number(resources, "shared_bytes"),
        [SPILLS] = row->spill_bytes,
        [OCCUPANCY] = row->occupancy,
    };
    for (column at = 0; at < COLUMN_COUNT; at++)
        if (shown->columns >> at & 1)
            terminal_print(stdout, at == SPILLS && values[at] > 0 ? TONE_WARNING : TONE_PLAIN,
                           "  %*s", columns[at].width, columns[at].format(values[at]).text);
}

static void print_labels(const display *shown, const result_row *row) {
    const char *chosen = json_member_text(row->json, "chosen_strategy");
    bool differs = *chosen && strcmp(chosen, row->strategy) != 0;
    char *method = text_format("%s%s%s%s", row->strategy, differs ? ":" : "", differs ? chosen : "",
                               row->method + strlen(row->strategy));
    char *name = text_printable(row->name), *key = text_printable(row->key);
    printf("  %-*s  %s%s", shown->method_width, method, name, *name ? "  " : "");
    terminal_print(stdout, *name ? TONE_QUIET : TONE_PLAIN, "%s", key);
    putchar('\n');
    free(key);
    free(name);
    free(method);
}

/* Indented line by line, so that no text can pass for a row. */
static void print_note(tone colour, const char *label, const char *text) {
    char *lines = text_format("%s%s", label, text);
    for (char *rest = lines; rest && *rest;)
        terminal_print(stdout, colour, "%*s  %s\n", VERDICT_WIDTH, "", strsep(&rest, "\n"));
    free(lines);
}

static void print_notes(const result_row *row) {
    print_note(row->status == ROW_SKIP ? TONE_QUIET : TONE_PLAIN, "", row->reason);
    if (json_member(row->json, "reproduce")) {
        char *config = json_print(json_member(row->json, "reproduce"));
        print_note(TONE_PLAIN, "to reproduce: ", config);
        free(config);
    }
    print_note(TONE_PLAIN, "", json_member_text(row->json, "note"));
    if (json_member(row->json, "includes_launch_delay"))
        print_note(TONE_WARNING, "", "its calls block, so the time includes the host's delay");
}

void display_row(const display *shown, const cJSON *json) {
    static const tone tones[] = {[ROW_FAIL] = TONE_BAD,
                                 [ROW_ERROR] = TONE_BAD,
                                 [ROW_PASS] = TONE_GOOD,
                                 [ROW_SKIP] = TONE_QUIET};
    result_row row = row_read(json);
    bool excused = row.peer && tones[row.status] == TONE_BAD;
    terminal_print(stdout, excused ? TONE_WARNING : tones[row.status], "%-*s", VERDICT_WIDTH,
                   row_status_names[row.status]);
    print_numbers(shown, &row);
    print_labels(shown, &row);
    print_notes(&row);
    row_release(&row);
    fflush(stdout);
}
