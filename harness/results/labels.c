#include "results/labels.h"

#include "support/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct node {
    const char *text;
    size_t number;
} node;

static int by_text(const void *a, const void *b) {
    return strcmp(((const node *)a)->text, ((const node *)b)->text);
}

size_t labels_find(const labels *known, const char *text) {
    node **found = tfind(&(node){.text = text}, &known->tree, by_text);
    return found ? (*found)->number : known->count;
}

bool labels_have(const labels *known, const char *text) {
    return labels_find(known, text) < known->count;
}

size_t labels_take(labels *known, char *text) {
    node *entry = allocate(1, sizeof *entry);
    *entry = (node){text, known->count};
    const node *found = *(node **)or_exit(tsearch(entry, &known->tree, by_text));
    if (found == entry) {
        known->texts = grow(known->texts, known->count, sizeof *known->texts);
        known->texts[known->count++] = text;
    } else {
        free(entry);
        free(text);
    }
    return found->number;
}

size_t labels_add(labels *known, const char *text) {
    return labels_take(known, text_copy(text));
}

void labels_free(labels *known) {
    for (size_t i = 0; i < known->count; i++)
        free(known->texts[i]);
    free(known->texts);
    tdestroy(known->tree, free);
    *known = (labels){0};
}
