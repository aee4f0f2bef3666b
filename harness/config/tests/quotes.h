/* Lets tests write JSON without backslashes. */
#ifndef HARNESS_CONFIG_TESTS_QUOTES_H
#define HARNESS_CONFIG_TESTS_QUOTES_H

#include "support/memory.h"

#include <string.h>

/* A copy to free, with every single quote made a double one. */
static inline char *with_double_quotes(const char *quoted) {
    char *text = text_copy(quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

#endif
