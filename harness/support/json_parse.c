/* cJSON builds the tree. This file refuses what cJSON lets through, and says where and why. */
#include "support/json_scan.h"

#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* Places may lie in a copy of the text, from which `gap_bytes` were cut at `gap`. */
typedef struct source_text {
    const char *name, *start;
    const char *copy, *gap;
    size_t gap_bytes;
} source_text;

static warp_status refuse(source_text source, const char *place, const char *cause) {
    if (source.copy)
        place = source.start + (place - source.copy) + (place < source.gap ? 0 : source.gap_bytes);
    size_t line = 1, column = 1;
    for (const char *at = source.start; at < place; at += text_first_character(at).bytes) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    return warp_fail(WARP_INVALID_ARGUMENT, "%s:%zu:%zu: %s", source.name, line, column, cause);
}

typedef struct key {
    const char *name;
    size_t ordinal; /* among all the document's keys */
} key;

static int by_name_then_ordinal(const void *left, const void *right) {
    const key *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

/* The second use of a key in one object; its name is NULL if there is none. */
static key find_duplicate(const cJSON *item, size_t *keys_seen) {
    key duplicate = {0};
    key *keys = cJSON_IsObject(item) ? allocate(cJSON_GetArraySize(item), sizeof *keys) : NULL;
    size_t count = 0;
    for (const cJSON *child = item->child; child && !duplicate.name; child = child->next) {
        if (keys)
            keys[count++] = (key){child->string, (*keys_seen)++};
        duplicate = find_duplicate(child, keys_seen);
    }
    if (keys)
        qsort(keys, count, sizeof *keys, by_name_then_ordinal);
    for (size_t i = 1; i < count && !duplicate.name; i++)
        if (strcmp(keys[i - 1].name, keys[i].name) == 0)
            duplicate = keys[i];
    free(keys);
    return duplicate;
}

static warp_status refuse_syntax(source_text source, const char *place) {
    place += strspn(place, JSON_BLANKS);
    return refuse(source, place,
                  *place ? "not valid JSON; look for a missing comma, colon, quote or bracket"
                         : "the text ends before the JSON does: it is cut off, or lacks a bracket");
}

static warp_status check_keys(source_text source, const char *start, const cJSON *tree) {
    key duplicate = find_duplicate(tree, &(size_t){0});
    if (!duplicate.name)
        return WARP_OK;
    char *cause = text_format("duplicate key \"%.200s\"", duplicate.name);
    warp_status status = refuse(source, json_scan_to_key(start, duplicate.ordinal), cause);
    free(cause);
    return status;
}

/* Parses the value at `*at`, and moves past it and its blanks. `*last` is not part of it. */
static warp_status parse_value(source_text source, const char **at, const char *last,
                               cJSON **tree) {
    const char *start = *at;
    *tree = cJSON_ParseWithLengthOpts(start, (size_t)(last - start) + 1, at, false);
    *at += strspn(*at, JSON_BLANKS);
    return *tree ? check_keys(source, start, *tree) : refuse_syntax(source, *at);
}

static warp_status keep_if_ok(warp_status status, cJSON **tree) {
    if (status != WARP_OK) {
        cJSON_Delete(*tree);
        *tree = NULL;
    }
    return status;
}

static warp_status parse_document(source_text source, const char *text, cJSON **root) {
    WARP_TRY(parse_value(source, &text, text + strlen(text), root));
    return *text ? refuse(source, text, "trailing text after the end of the JSON") : WARP_OK;
}

static warp_status parse_around_list(source_text source, json_outline outline, cJSON **root) {
    int head_bytes = (int)(outline.list_start - source.start);
    char *copy = text_format("%.*s%s", head_bytes, source.start, outline.list_end);
    source.copy = copy;
    source.gap = copy + head_bytes;
    source.gap_bytes = (size_t)(outline.list_end - outline.list_start);
    warp_status status = parse_document(source, copy, root);
    free(copy);
    return status;
}

warp_status json_open(const char *text, size_t bytes, const char *source_name,
                      const json_rules *rules, cJSON **root, json_stream *items) {
    *root = NULL;
    *items = (json_stream){0};
    if (strlen(text) != bytes)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s: has NUL bytes, so it is UTF-16 or not text; save it as UTF-8",
                         source_name);
    text = text_after_mark(text);
    if (!text[strspn(text, JSON_BLANKS)])
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: is empty", source_name);

    source_text source = {.name = source_name, .start = text};
    json_outline outline = json_scan(text, rules);
    if (outline.fault)
        return refuse(source, outline.end, outline.fault);
    if (!*outline.end) /* a file that was cut off is not worth parsing */
        return refuse_syntax(source, outline.end);
    if (!outline.list_start)
        return keep_if_ok(parse_document(source, text, root), root);
    *items = (json_stream){.source = source_name,
                           .text = text,
                           .at = outline.list_start + strspn(outline.list_start, JSON_BLANKS),
                           .end = outline.list_end};
    return keep_if_ok(parse_around_list(source, outline, root), root);
}

static warp_status parse_item(json_stream *items, cJSON **item) {
    source_text source = {.name = items->source, .start = items->text};
    if (items->item && *items->at != ',')
        return refuse_syntax(source, items->at);
    items->at += items->item != NULL;
    items->item = items->at;
    return parse_value(source, &items->at, items->end, item);
}

warp_status json_next(json_stream *items, cJSON **item) {
    *item = NULL;
    return items->at == items->end ? WARP_OK : keep_if_ok(parse_item(items, item), item);
}

warp_status json_parse(const char *text, size_t bytes, const char *source, cJSON **root) {
    return json_open(text, bytes, source, &(json_rules){0}, root, &(json_stream){0});
}
