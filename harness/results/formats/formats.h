/* One writer for each format. Write errors stay on the stream, for whoever closes it. */
#ifndef HARNESS_FORMATS_H
#define HARNESS_FORMATS_H

#include "results/sheet.h"

void write_json(const sheet *page, FILE *stream);
void write_gbench(const sheet *page, FILE *stream); /* results only */
void write_csv(const sheet *page, FILE *stream);
void write_markdown(const sheet *page, FILE *stream);
void write_junit(const sheet *page, FILE *stream);
void write_html(const sheet *page, FILE *stream);

/* An object, with a line for each member, and for each record. */
void print_json_document(FILE *stream, const cJSON *document, record_list records);

/* Writes `markup`, with each "%s" replaced by the next argument as XML or HTML text, which is also
 * safe inside a quoted attribute. "%s" is the only conversion. */
void print_markup(FILE *stream, const char *markup, ...) __attribute__((format(printf, 2, 3)));

#endif
