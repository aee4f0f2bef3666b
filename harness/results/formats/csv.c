/* RFC 4180, with exact numbers. */
#include "results/formats/formats.h"

#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"
#include "support/units.h"

#include <stdlib.h>
#include <string.h>

/* A leading apostrophe stops a spreadsheet from running the text as a formula. */
static void print_text(FILE *stream, const char *text) {
    char lead = text[strspn(text, " \n")];
    fputs(lead && strchr("=+-@", lead) ? "\"'" : "\"", stream);
    while (*text) {
        character first = text_first_character(text);
        if (*text == '"' || *text == '\n')
            fputs(*text == '"' ? "\"\"" : "\n", stream);
        else
            text_print_character(stream, text, first);
        text += first.bytes;
    }
    fputc('"', stream);
}

static void print_value(FILE *stream, const cJSON *value) {
    if (cJSON_IsNumber(value)) {
        fputs(format_exact(value->valuedouble).text, stream);
    } else if (cJSON_IsString(value)) {
        print_text(stream, value->valuestring);
    } else if (cJSON_IsBool(value) || (value && value->child)) {
        char *text = json_print(value);
        print_text(stream, text);
        free(text);
    }
}

static const cJSON *find_field(const cJSON *record, const char *field) {
    char *path = text_copy(field);
    for (char *rest = path; rest;)
        record = json_member(record, strsep(&rest, "."));
    free(path);
    return record;
}

void write_csv(const sheet *page, FILE *stream) {
    for (const char *const *field = page->csv_fields; *field; field++)
        fprintf(stream, "%s%s", *field, field[1] ? "," : "\r\n");
    for (size_t i = 0; i < page->records.count; i++) {
        cJSON *record = page->records.make(page->records.source, i);
        for (const char *const *field = page->csv_fields; *field; field++) {
            print_value(stream, find_field(record, *field));
            fputs(field[1] ? "," : "\r\n", stream);
        }
        cJSON_Delete(record);
    }
}
