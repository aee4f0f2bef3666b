/* A row to a line, so that grep and diff work on result files. */
#include "results/formats/formats.h"

#include "support/json.h"

#include <stdlib.h>

static void print_item(FILE *stream, const cJSON *item) {
    char *text = json_print(item);
    fputs(text, stream);
    free(text);
}

static void print_list(FILE *stream, const cJSON *list) {
    fputs("[\n", stream);
    for (const cJSON *item = list->child; item; item = item->next) {
        fputs("    ", stream);
        print_item(stream, item);
        fputs(item->next ? ",\n" : "\n", stream);
    }
    fputs("  ]", stream);
}

void print_json_document(FILE *stream, const cJSON *document) {
    fputs("{\n", stream);
    for (const cJSON *member = document->child; member; member = member->next) {
        fputs("  ", stream);
        print_item(stream, &(cJSON){.type = cJSON_String, .valuestring = member->string});
        fputs(": ", stream);
        (cJSON_IsArray(member) ? print_list : print_item)(stream, member);
        fputs(member->next ? ",\n" : "\n", stream);
    }
    fputs("}\n", stream);
}

void write_json(const sheet *page, FILE *stream) {
    print_json_document(stream, page->document);
}
