/* Strict and exact JSON, over cJSON. */
#ifndef HARNESS_JSON_H
#define HARNESS_JSON_H

#include <cjson/cJSON.h>
#include <warp_runtime.h>

enum { JSON_MAX_DEPTH = 32 };

/* Accepts a UTF-8 mark. Refuses an empty text, NUL bytes, invalid UTF-8, comments, trailing commas,
 * trailing text, duplicate keys and deeper nesting, as "SOURCE:LINE:COLUMN: cause".
 * `text[bytes]` must be NUL. */
warp_status json_parse(const char *text, size_t bytes, const char *source, cJSON **root);

/* How to read a large document in little memory. */
typedef struct json_rules {
    const char *streamed_key; /* a list at the top level, whose items are parsed one at a time */
    /* Unless 0, a longer list or object is refused with the message, before anything is parsed. */
    size_t most_items;
    const char *too_many_items;
    const char *const *unlimited_keys; /* nothing under these is; ends with NULL */
} json_rules;

/* The items that are still to come. It borrows the text. */
typedef struct json_stream {
    const char *source, *text;
    const char *item;     /* the text of the latest */
    const char *at, *end; /* equal if none is left */
} json_stream;

/* As json_parse, but the streamed list is empty in `*root`. */
warp_status json_open(const char *text, size_t bytes, const char *source, const json_rules *rules,
                      cJSON **root, json_stream *items);
/* `*item` is to delete, and NULL after the last. */
warp_status json_next(json_stream *items, cJSON **item);

/* One line of valid UTF-8, to free. Unlike cJSON's own printing, every number reads back as the
 * same double; non-finite ones become the strings "nan", "inf" and "-inf". */
char *json_print(const cJSON *item);

/* A number's value, those three strings included; `otherwise` for anything else or NULL. */
double json_number(const cJSON *item, double otherwise);

/* Members, by their exact name. `object` may be NULL, or not an object. */
cJSON *json_member(const cJSON *object, const char *name);
const char *json_member_text(const cJSON *object, const char *name); /* "" unless a string */
double json_member_number(const cJSON *object, const char *name);    /* NaN unless a number */
bool json_same_text(const cJSON *a, const cJSON *b, const char *name);

#endif
