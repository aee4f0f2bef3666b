/* A row to a line, so that grep and diff work on result files. */
#include "results/formats/formats.h"

#include "support/json.h"

#include <stdlib.h>
#include <string.h>

static void print_item(FILE *stream, const cJSON *item) {
    char *text = json_print(item);
    fputs(text, stream);
    free(text);
}

static void print_records(FILE *stream, record_list records) {
    fputs("[\n", stream);
    for (size_t i = 0; i < records.count; i++) {
        cJSON *record = records.make(records.source, i);
        fputs("    ", stream);
        print_item(stream, record);
        fputs(i + 1 < records.count ? ",\n" : "\n", stream);
        cJSON_Delete(record);
    }
    fputs("  ]", stream);
}

void print_json_document(FILE *stream, const cJSON *document, record_list records) {
    fputs("{\n", stream);
    for (const cJSON *member = document->child; member; member = member->next) {
        fputs("  ", stream);
        print_item(stream, &(cJSON){.type = cJSON_String, .valuestring = member->string});
        fputs(": ", stream);
        if (strcmp(member->string, records.name) == 0)
            print_records(stream, records);
        else
            print_item(stream, member);
        fputs(member->next ? ",\n" : "\n", stream);
    }
    fputs("}\n", stream);
}

void write_json(const sheet *page, FILE *stream) {
    print_json_document(stream, page->document, page->records);
}
