/* Messages and colour. No text that passes through here can send an escape to the terminal. */
#ifndef HARNESS_TERMINAL_H
#define HARNESS_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

typedef enum tone { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_WARNING, TONE_QUIET, TONE_HEADING } tone;

/* A terminal that can redraw a line: not a pipe, a file or TERM=dumb. */
bool terminal_is_interactive(FILE *stream);
/* Spells out control characters, but keeps line breaks. Coloured only where the stream is
 * interactive and NO_COLOR is unset or empty. */
void terminal_print(FILE *stream, tone colour, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "reduce-bench: MESSAGE" and a line break, on standard error. */
void terminal_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
