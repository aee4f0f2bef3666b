#include "support/terminal.h"

#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool terminal_is_interactive(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

static bool takes_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is_interactive(stream);
}

static void print_lines(FILE *stream, const char *format, va_list arguments) {
    char *text = text_vformat(format, arguments);
    for (char *rest = text; rest;) {
        char *line = text_printable(strsep(&rest, "\n"));
        fprintf(stream, "%s%s", line, rest ? "\n" : "");
        free(line);
    }
    free(text);
}

void terminal_print(FILE *stream, tone colour, const char *format, ...) {
    static const int codes[] = {[TONE_GOOD] = 32,
                                [TONE_BAD] = 31,
                                [TONE_WARNING] = 33,
                                [TONE_QUIET] = 2,
                                [TONE_HEADING] = 1};
    bool coloured = colour != TONE_PLAIN && takes_colour(stream);
    if (coloured)
        fprintf(stream, "\033[%dm", codes[colour]);
    va_list arguments;
    va_start(arguments, format);
    print_lines(stream, format, arguments);
    va_end(arguments);
    if (coloured)
        fputs("\033[0m", stream);
}

void terminal_message(const char *format, ...) {
    fputs("reduce-bench: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    print_lines(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}
