#include "tuning_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "reduce-tuning "
#define FORMAT "1"
#define UTF8_MARK "\xEF\xBB\xBF"

enum { MOST_LINES = 1000000 };

#define refuse(...) warp_fail(WARP_INVALID_ARGUMENT, __VA_ARGS__)

static warp_status no_memory(void) {
    return warp_fail(WARP_OUT_OF_MEMORY, "no memory for a tuning");
}

warp_status reduce_tuning_create(reduce_tuning **tuning) {
    if (!tuning)
        return refuse("tuning must not be NULL");
    *tuning = calloc(1, sizeof **tuning);
    return *tuning ? WARP_OK : no_memory();
}

static void keep_first(reduce_tuning *tuning, size_t count) {
    while (tuning->count > count)
        free(tuning->entries[--tuning->count].line);
}

void reduce_tuning_destroy(reduce_tuning *tuning) {
    if (!tuning)
        return;
    keep_first(tuning, 0);
    free(tuning->entries);
    free(tuning);
}

/* ---- Reading ---- */

char *tuning_tidy(char *text) {
    char *end = text, *rest;
    for (char *word = strtok_r(text, " \t\r", &rest); word; word = strtok_r(NULL, " \t\r", &rest)) {
        if (end > text)
            *end++ = ' ';
        size_t bytes = strlen(word);
        end = (char *)memmove(end, word, bytes) + bytes;
    }
    *end = '\0';
    return text;
}

static warp_status parse_constant(char *word, reduce_constant *constant) {
    char *equals = strchr(word, '='), *end = NULL;
    errno = 0;
    int64_t value = equals ? strtoll(equals + 1, &end, 10) : 0;
    if (!equals || equals == word || end == equals + 1 || *end || errno)
        return refuse("\"%s\" is not a constant such as block=256", word);
    *equals = '\0';
    *constant = (reduce_constant){word, value};
    return WARP_OK;
}

/* Another version may have other strategies and constants, so only our own entries are judged. */
static warp_status parse_entry(tuning_entry *entry) {
    enum { VERSION, DEVICE, PROBLEM, CHOICE, FIELD_COUNT };
    char *fields[FIELD_COUNT], *rest = entry->line;
    int count = 0;
    while (rest && count < FIELD_COUNT && *(fields[count] = tuning_tidy(strsep(&rest, "|"))))
        count++;
    if (count < FIELD_COUNT || rest)
        return refuse("an entry is \"version | device | problem | strategy and constants\"");
    entry->version = fields[VERSION];
    entry->device = fields[DEVICE];
    entry->problem = fields[PROBLEM];
    entry->strategy = strsep(&fields[CHOICE], " ");
    while (fields[CHOICE]) {
        if (entry->constant_count == REDUCE_MAX_CONSTANTS)
            return refuse("an entry holds at most %d constants", REDUCE_MAX_CONSTANTS);
        WARP_TRY(parse_constant(strsep(&fields[CHOICE], " "),
                                &entry->constants[entry->constant_count++]));
    }
    const reduce_options options = tuning_entry_options(entry);
    return strcmp(entry->version, reduce_version()) == 0 ? reduce_options_check(&options) : WARP_OK;
}

warp_status tuning_add_line(reduce_tuning *tuning, const char *line) {
    if (tuning->count == tuning->room) {
        size_t room = 2 * tuning->room + 1;
        tuning_entry *entries = realloc(tuning->entries, room * sizeof *entries);
        if (!entries)
            return no_memory();
        tuning->entries = entries;
        tuning->room = room;
    }
    tuning_entry *entry = &tuning->entries[tuning->count];
    *entry = (tuning_entry){.line = strdup(line)};
    warp_status status = entry->line ? parse_entry(entry) : no_memory();
    if (status == WARP_OK)
        tuning->count++;
    else
        free(entry->line);
    return status;
}

static warp_status read_line(FILE *stream, char line[TUNING_LINE_BYTES]) {
    size_t bytes = 0;
    for (int next; (next = getc(stream)) != EOF && next != '\n'; line[bytes++] = (char)next) {
        if (next < ' ' && next != '\t' && next != '\r')
            return refuse("not a tuning file: it holds the control character 0x%02x", next);
        if (bytes == TUNING_LINE_BYTES - 1)
            return refuse("not a tuning file: a line is longer than %zu bytes", bytes);
    }
    line[bytes] = '\0';
    return ferror(stream) ? warp_fail(WARP_SYSTEM_ERROR, "cannot read: %s", strerror(errno))
                          : WARP_OK;
}

static warp_status check_heading(const char *line) {
    if (strncmp(line, HEADING, strlen(HEADING)) != 0)
        return refuse("not a tuning file: it does not begin with \"" HEADING FORMAT "\"");
    if (strcmp(line + strlen(HEADING), FORMAT) != 0)
        return refuse("has format %s, and this version reads format " FORMAT,
                      line + strlen(HEADING));
    return WARP_OK;
}

/* Leaves `*number` at the line that failed. */
static warp_status read_lines(reduce_tuning *tuning, FILE *stream, int *number) {
    bool begun = false;
    while (!feof(stream)) {
        char buffer[TUNING_LINE_BYTES];
        if (++*number > MOST_LINES)
            return refuse("a tuning file holds at most %d lines", MOST_LINES);
        WARP_TRY(read_line(stream, buffer));
        bool marked = *number == 1 && strncmp(buffer, UTF8_MARK, strlen(UTF8_MARK)) == 0;
        const char *line = tuning_tidy(buffer + (marked ? strlen(UTF8_MARK) : 0));
        if (*line)
            WARP_TRY(begun ? tuning_add_line(tuning, line) : check_heading(line));
        begun = begun || *line;
    }
    return begun ? WARP_OK : check_heading("");
}

/* Closes the stream, which is NULL if it could not be opened. */
static warp_status add_stream(reduce_tuning *tuning, FILE *stream, const char *source) {
    if (!stream && errno == ENOMEM)
        return no_memory();
    if (!stream)
        return warp_fail(WARP_SYSTEM_ERROR, "%s: cannot read: %s", source, strerror(errno));
    size_t count_before = tuning->count;
    int number = 0;
    warp_status status = read_lines(tuning, stream, &number);
    fclose(stream);
    if (status == WARP_OK)
        return WARP_OK;
    keep_first(tuning, count_before);
    return warp_fail(status, "%s:%d: %s", source, number, warp_error_message());
}

warp_status reduce_tuning_add_text(reduce_tuning *tuning, const char *text, const char *source) {
    if (!tuning || !text || !source)
        return refuse("tuning, text and source must not be NULL");
    return add_stream(tuning, fmemopen((void *)text, strlen(text), "r"), source);
}

warp_status reduce_tuning_load(const char *path, reduce_tuning **tuning) {
    if (tuning)
        *tuning = NULL;
    if (!path || !tuning)
        return refuse("path and tuning must not be NULL");
    reduce_tuning *loaded = calloc(1, sizeof *loaded);
    warp_status status = loaded ? add_stream(loaded, fopen(path, "re"), path) : no_memory();
    if (status == WARP_OK)
        *tuning = loaded;
    else
        reduce_tuning_destroy(loaded);
    return status;
}

/* ---- Writing ---- */

static int compare_subjects(const tuning_entry *a, const tuning_entry *b) {
    int order = strcmp(a->version, b->version);
    order = order ? order : strcmp(a->device, b->device);
    return order ? order : strcmp(a->problem, b->problem);
}

static int by_subject_then_newest(const void *left, const void *right) {
    const tuning_entry *a = *(const tuning_entry *const *)left;
    const tuning_entry *b = *(const tuning_entry *const *)right;
    int order = compare_subjects(a, b);
    return order ? order : (a < b) - (a > b);
}

static void print_entry(FILE *stream, const tuning_entry *entry) {
    fprintf(stream, "%s | %s | %s | %s", entry->version, entry->device, entry->problem,
            entry->strategy);
    for (size_t i = 0; i < entry->constant_count; i++)
        fprintf(stream, " %s=%" PRId64, entry->constants[i].name, entry->constants[i].value);
    fputc('\n', stream);
}

static bool print_entries(FILE *stream, const reduce_tuning *tuning) {
    const tuning_entry **sorted = calloc(tuning->count + 1, sizeof(const tuning_entry *));
    if (!sorted)
        return false;
    for (size_t i = 0; i < tuning->count; i++)
        sorted[i] = &tuning->entries[i];
    qsort(sorted, tuning->count, sizeof(const tuning_entry *), by_subject_then_newest);
    errno = 0; /* which alone tells that a memory stream could not grow */
    fputs(HEADING FORMAT "\n", stream);
    for (size_t i = 0; i < tuning->count; i++)
        if (i == 0 || compare_subjects(sorted[i - 1], sorted[i]) != 0)
            print_entry(stream, sorted[i]);
    bool whole = errno != ENOMEM;
    free(sorted);
    return whole;
}

warp_status reduce_tuning_text(const reduce_tuning *tuning, char **text) {
    if (!tuning || !text)
        return refuse("tuning and text must not be NULL");
    *text = NULL;
    size_t bytes;
    FILE *stream = open_memstream(text, &bytes);
    if (!stream)
        return no_memory();
    bool whole = print_entries(stream, tuning);
    if (fclose(stream) == 0 && whole && *text)
        return WARP_OK;
    free(*text);
    *text = NULL;
    return no_memory();
}
