#include "support/tests/scratch.h"

#include "support/file.h"
#include "support/memory.h"

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

static char *latest_text;

int scratch_enter(void **state) {
    const char *parent = getenv("TMPDIR");
    char *folder = text_format("%s/reduce-test-XXXXXX", parent && *parent ? parent : P_tmpdir);
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    free(latest_text);
    latest_text = NULL;
    return failed;
}

void scratch_write(const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    FILE *stream = or_exit(fopen(path, "w"));
    for (const char *at = text; *at; at++)
        fputc(*at == '\'' ? '"' : *at, stream);
    assert_int_equal(fclose(stream), 0);
    free(text);
}

const char *scratch_read(const char *path) {
    free(latest_text);
    if (file_read(path, 1 << 30, &latest_text, &(size_t){0}) != WARP_OK)
        fail_msg("%s", warp_error_message());
    return latest_text;
}

size_t count_occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void check_contains(const char *text, const char *part, int wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("\"%s\" is %s:\n%s\n", part, wanted ? "not in" : "in", text);
    _fail(file, line);
}

warp_status json_read_file(const char *path, size_t limit_bytes, cJSON **root) {
    char *text;
    size_t bytes;
    *root = NULL;
    WARP_TRY(file_read(path, limit_bytes, &text, &bytes));
    warp_status status = json_parse(text, bytes, path, root);
    free(text);
    return status;
}
