#include "support/text.h"

#include "support/memory.h"

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

static locale_t utf8_locale;

__attribute__((constructor)) static void open_utf8_locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static bool changes_direction(wchar_t code) {
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

character text_first_multibyte(const char *text) {
    enum { MOST_BYTES = 4, LAST_CODE = 0x10ffff };
    locale_t previous = uselocale(utf8_locale);
    wchar_t code = 0;
    size_t bytes = mbrtowc(&code, text, strnlen(text, MOST_BYTES), &(mbstate_t){0});
    int columns = changes_direction(code) ? -1 : wcwidth(code);
    uselocale(previous);
    if (bytes > MOST_BYTES || code > LAST_CODE)
        return (character){.bytes = 1, .columns = -1, .valid = false};
    return (character){.bytes = (int)bytes, .columns = columns, .valid = true};
}

void text_print_character(FILE *stream, const char *text, character first) {
    for (int i = 0; i < first.bytes; i++) {
        if (first.columns >= 0)
            fputc_unlocked(text[i], stream);
        else if (text[i] == '\n')
            fputs("\\n", stream);
        else
            fprintf(stream, "\\x%02x", (unsigned char)text[i]);
    }
}

char *text_printable(const char *text) {
    const char *plain_end = text;
    while (*plain_end >= ' ' && *plain_end <= '~')
        plain_end++;
    if (!*plain_end)
        return text_copy(text);

    char *copy;
    size_t bytes;
    FILE *stream = or_exit(open_memstream(&copy, &bytes));
    while (*text) {
        character first = text_first_character(text);
        text_print_character(stream, text, first);
        text += first.bytes;
    }
    fclose(stream);
    return or_exit(copy);
}

size_t text_columns(const char *text) {
    size_t columns = 0;
    while (*text) {
        character first = text_first_character(text);
        columns += first.columns > 0 ? (size_t)first.columns : 0;
        text += first.bytes;
    }
    return columns;
}

bool text_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(text + length - ending_length, ending) == 0;
}

const char *text_after_mark(const char *text) {
    static const char MARK[] = "\xef\xbb\xbf";
    return strncmp(text, MARK, strlen(MARK)) == 0 ? text + strlen(MARK) : text;
}

warp_status filter_compile(const char *pattern, regex_t *filter) {
    locale_t previous = uselocale(utf8_locale);
    int error = regcomp(filter, pattern, REG_EXTENDED | REG_NOSUB);
    uselocale(previous);
    if (!error)
        return WARP_OK;
    char cause[128];
    regerror(error, filter, cause, sizeof cause);
    return warp_fail(WARP_INVALID_ARGUMENT, "--filter \"%s\": %s", pattern, cause);
}

bool filter_matches(const regex_t *filter, const char *name, const char *key) {
    locale_t previous = uselocale(utf8_locale);
    bool found =
        (*name && regexec(filter, name, 0, NULL, 0) == 0) || regexec(filter, key, 0, NULL, 0) == 0;
    uselocale(previous);
    return found;
}

enum { LONGEST_WORD = 48 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_WORD), b_length = strnlen(b, LONGEST_WORD);
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

const char *nearest_spelling(const char *word, const char *const *candidates, size_t count) {
    const char *nearest = NULL;
    size_t too_far = 2 + strnlen(word, LONGEST_WORD) / 3;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < too_far) {
            too_far = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}
