/* Picks a file's format by its ending. */
#include "results/formats/formats.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/text.h"

typedef void (*writer)(const sheet *page, FILE *stream);

static warp_status find_writer(const char *path, writer *write) {
    static const struct {
        const char *ending;
        writer write;
    } formats[] = {{".gbench.json", write_gbench}, {".json", write_json}, {".csv", write_csv},
                   {".md", write_markdown},        {".html", write_html}, {".xml", write_junit}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *write = formats[i].write;
        if (text_ends_with(path, formats[i].ending))
            return WARP_OK;
    }
    return warp_fail(WARP_INVALID_ARGUMENT,
                     "%s: the ending must name a format: .json, .csv, .md, .html, .xml (JUnit) or "
                     ".gbench.json (Google Benchmark)",
                     path);
}

warp_status results_check_path(const char *path, const char *const *inputs, size_t input_count) {
    writer write;
    WARP_TRY(find_writer(path, &write));
    for (size_t i = 0; i < input_count; i++)
        if (file_is_same(path, inputs[i]))
            return warp_fail(WARP_INVALID_ARGUMENT, "%s: writing it would overwrite the input %s",
                             path, inputs[i]);
    replacement trial;
    WARP_TRY(replacement_open(path, &trial));
    replacement_discard(&trial);
    return WARP_OK;
}

warp_status comparison_check_path(const char *path, const char *const *inputs, size_t input_count) {
    writer write;
    WARP_TRY(find_writer(path, &write));
    if (write == write_gbench)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s: Google Benchmark's format holds results, not a comparison", path);
    return results_check_path(path, inputs, input_count);
}

static warp_status sheet_write(const sheet *page, const char *path) {
    writer write;
    WARP_TRY(find_writer(path, &write));
    replacement file;
    WARP_TRY(replacement_open(path, &file));
    write(page, file.stream);
    return replacement_commit(&file);
}

exit_code sheet_write_all(const sheet *page, const char *const *paths, size_t count) {
    exit_code code = EXIT_RIGHT;
    for (size_t i = 0; i < count; i++) {
        if (sheet_write(page, paths[i]) != WARP_OK) {
            terminal_message("%s", warp_error_message());
            code = EXIT_COULD_NOT_RUN;
        }
    }
    return code;
}

warp_status results_write(const cJSON *document, const char *path) {
    result_set results = results_view(document);
    sheet page = sheet_of_results(&results);
    warp_status status = sheet_write(&page, path);
    sheet_free(&page);
    results_free(&results);
    return status;
}
