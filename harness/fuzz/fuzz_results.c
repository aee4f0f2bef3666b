/* A result file is refused by name, or can be written in every format and compared. Two files are
 * separated by a form feed. */
#include "fuzz/fuzz.h"
#include "results/compare/present.h"
#include "results/formats/formats.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* To free. */
static char *written(void (*write)(const sheet *, FILE *), const sheet *page) {
    char *text;
    size_t bytes;
    FILE *stream = or_exit(open_memstream(&text, &bytes));
    write(page, stream);
    fclose(stream);
    fuzz_require(!strchr(text, '\033'), "no escape character is written");
    return text;
}

static void write_common_formats(const sheet *page) {
    char *html = written(write_html, page);
    fuzz_require(!strcasestr(html, "<script"), "text stays text");
    free(html);
    free(written(write_csv, page));
    free(written(write_markdown, page));
    free(written(write_junit, page));
}

static void report(const result_set *results) {
    sheet page = sheet_of_results(results);
    write_common_formats(&page);
    free(written(write_gbench, &page));
    char *text = written(write_json, &page);
    result_set again;
    fuzz_require(results_parse(text, strlen(text), "again", &again) == WARP_OK &&
                     again.count == results->count,
                 "the JSON that is written reads back");
    results_free(&again);
    sheet_free(&page);
}

static void compare(const result_set *a, const result_set *b, bool gating) {
    comparison outcome =
        compare_results(a, b, (comparison_rules){.threshold = 0.05, .gating = gating});
    size_t rows = 0;
    for (size_t i = 0; i < outcome.count; i++)
        rows += (outcome.pairs[i].a != NULL) + (outcome.pairs[i].b != NULL);
    fuzz_require(rows == a->count + b->count, "each row is in one pairing");
    cJSON *document = comparison_document(&outcome);
    sheet page =
        sheet_of_comparison(&outcome, document, (presentation){.name_a = "a", .name_b = "b"});
    write_common_formats(&page);
    sheet_free(&page);
    cJSON_Delete(document);
    comparison_free(&outcome);
}

static bool parse(const uint8_t *data, size_t bytes, result_set *set) {
    return fuzz_accepted(results_parse(fuzz_text(data, bytes), bytes, "r.json", set), "r.json");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    const uint8_t *separator = memchr(data, '\f', bytes);
    size_t a_bytes = separator ? (size_t)(separator - data) : bytes;
    result_set a, b = {0};
    if (!parse(data, a_bytes, &a))
        return 0;
    report(&a);
    bool has_b = separator && parse(separator + 1, bytes - a_bytes - 1, &b);
    compare(&a, has_b ? &b : &a, bytes % 2);
    results_free(&a);
    results_free(&b);
    return 0;
}
