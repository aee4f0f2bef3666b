/* JUnit XML: a test case for each row. It has failures and errors only where the exit code does. */
#include "results/formats/formats.h"

static void print_case(FILE *stream, const sheet_entry *entry) {
    static const char *const elements[] = {
        [ROW_FAIL] = "failure", [ROW_ERROR] = "error", [ROW_SKIP] = "skipped"};
    const result_row *row = entry->row;
    print_markup(stream, "    <testcase classname=\"%s\" name=\"%s\"", row->backend, row->id);
    fprintf(stream, " time=\"%.9f\"", row_is_timed(row) ? row->time_ns.median / 1e9 : 0);
    if (entry->status == ROW_PASS)
        fputs("/>\n", stream);
    else
        print_markup(stream, "><%s message=\"%s\"/></testcase>\n", elements[entry->status],
                     entry->message);
}

static void open_suite(FILE *stream, const char *tag, const sheet *page) {
    size_t count = table_row_count(&page->rows), counts[ROW_STATUS_END] = {0};
    for (size_t i = 0; i < count; i++)
        counts[page->entries[i].status]++;
    fprintf(stream,
            "%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n", tag,
            page->title, count, counts[ROW_FAIL], counts[ROW_ERROR], counts[ROW_SKIP]);
}

void write_junit(const sheet *page, FILE *stream) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    open_suite(stream, "<testsuites", page);
    open_suite(stream, "  <testsuite", page);
    for (size_t i = 0; i < table_row_count(&page->rows); i++)
        print_case(stream, &page->entries[i]);
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
