/* Numbers distinct texts in the order of their first appearance, in logarithmic time each. */
#ifndef HARNESS_LABELS_H
#define HARNESS_LABELS_H

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. */
typedef struct labels {
    char **texts;
    size_t count;
    void *tree;
} labels;

/* Takes over `text`, which must be allocated. A new text's number is the previous count. */
size_t labels_take(labels *known, char *text);
size_t labels_add(labels *known, const char *text); /* the same, with a copy */
/* `known->count` if it is not there. */
size_t labels_find(const labels *known, const char *text);
bool labels_have(const labels *known, const char *text);
void labels_free(labels *known);

#endif
