#include "run/tune/winners.h"

#include "support/file.h"
#include "support/json.h"
#include "support/terminal.h"

#include <reduce.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Destroy the tuning after a failure too. */
static warp_status load_old(const char *path, reduce_tuning **tuning) {
    struct stat old;
    bool has_contents = stat(path, &old) == 0 && old.st_size > 0;
    warp_status status =
        has_contents ? reduce_tuning_load(path, tuning) : reduce_tuning_create(tuning);
    return status == WARP_OK
               ? WARP_OK
               : warp_fail(status, "%s; the file is left as it is", warp_error_message());
}

warp_status winners_check_path(const char *path) {
    replacement trial;
    WARP_TRY(replacement_open(path, &trial));
    replacement_discard(&trial);
    reduce_tuning *tuning;
    warp_status status = load_old(path, &tuning);
    reduce_tuning_destroy(tuning);
    return status;
}

static warp_status merge(const cJSON *rows, const char *path, reduce_tuning **tuning, char **text) {
    WARP_TRY(load_old(path, tuning));
    const cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        if (json_member(row, "tuning"))
            WARP_TRY(reduce_tuning_add_text(*tuning, json_member_text(row, "tuning"), "a winner"));
    }
    WARP_TRY(reduce_tuning_text(*tuning, text));
    replacement file;
    WARP_TRY(replacement_open(path, &file));
    fputs(*text, file.stream);
    return replacement_commit(&file);
}

warp_status winners_write(const cJSON *rows, const char *path) {
    size_t count = 0;
    const cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        count += json_member(row, "tuning") != NULL;
    }
    if (count == 0) {
        terminal_message("no case was tuned, so %s was not written", path);
        return WARP_OK;
    }
    reduce_tuning *tuning;
    char *text = NULL;
    warp_status status = merge(rows, path, &tuning, &text);
    if (status == WARP_OK)
        terminal_print(stdout, TONE_PLAIN, "recorded %zu case%s in %s\n", count,
                       count == 1 ? "" : "s", path);
    fflush(stdout);
    free(text);
    reduce_tuning_destroy(tuning);
    return status;
}
