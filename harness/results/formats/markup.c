#include "results/formats/formats.h"

#include "support/text.h"

#include <limits.h>
#include <stdarg.h>
#include <string.h>

static void print_escaped(FILE *stream, const char *text) {
    static const char *const entities[UCHAR_MAX + 1] = {
        ['\n'] = "&#10;", ['"'] = "&quot;", ['&'] = "&amp;",
        ['\''] = "&#39;", ['<'] = "&lt;",   ['>'] = "&gt;"};
    while (*text) {
        character first = text_first_character(text);
        if (entities[(unsigned char)*text])
            fputs(entities[(unsigned char)*text], stream);
        else
            text_print_character(stream, text, first);
        text += first.bytes;
    }
}

void print_markup(FILE *stream, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + strlen("%s")) {
        fwrite(markup, 1, (size_t)(slot - markup), stream);
        print_escaped(stream, va_arg(arguments, const char *));
    }
    fputs(markup, stream);
    va_end(arguments);
}
