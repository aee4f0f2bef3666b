/* UTF-8 text that may be hostile, handled the same way in every locale. */
#ifndef HARNESS_TEXT_H
#define HARNESS_TEXT_H

#include <regex.h>
#include <stdio.h>
#include <warp_runtime.h>

typedef struct character {
    int bytes;   /* at least 1 */
    int columns; /* -1 for controls, direction overrides and invalid bytes */
    bool valid;
} character;

character text_first_multibyte(const char *text);

static inline character text_first_character(const char *text) {
    if ((unsigned char)*text >= 0x80)
        return text_first_multibyte(text);
    return (character){.bytes = 1, .columns = *text >= ' ' && *text <= '~' ? 1 : -1, .valid = true};
}

/* Writes the text's first character; one that is not printable is spelled out: \n, \x1b. */
void text_print_character(FILE *stream, const char *text, character first);
/* A copy to free, with every character written that way. */
char *text_printable(const char *text);
/* The width of printable text in a terminal. */
size_t text_columns(const char *text);
bool text_ends_with(const char *text, const char *ending); /* ignoring case */
const char *text_after_mark(const char *text); /* past a UTF-8 byte order mark, if any */

/* --filter: an extended regular expression over characters, not bytes. Release it with regfree. */
warp_status filter_compile(const char *pattern, regex_t *filter);
/* Whether it matches a case's name, if there is one, or its key. */
bool filter_matches(const regex_t *filter, const char *name, const char *key);

/* The candidate that `word` most likely misspells, or NULL if none is close. */
const char *nearest_spelling(const char *word, const char *const *candidates, size_t count);

#endif
