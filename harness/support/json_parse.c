/* cJSON builds the tree. This file refuses what cJSON lets through, and says where and why. */
#include "support/json.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t\r\n";

typedef struct source_text {
    const char *name, *start;
} source_text;

static warp_status refuse(source_text source, const char *place, const char *cause) {
    size_t line = 1, column = 1;
    for (const char *at = source.start; at < place; at += text_first_character(at).bytes) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    return warp_fail(WARP_INVALID_ARGUMENT, "%s:%zu:%zu: %s", source.name, line, column, cause);
}

/* Moves `*at` from a string's opening quote to its closing one, or to a fault, which it returns. */
static const char *skip_string(const char **at) {
    for (++*at; **at != '"';) {
        character first = text_first_character(*at);
        if (!first.valid)
            return "this is not UTF-8; save the file as UTF-8";
        if (strchr("\r\n", **at))
            return "a string is not closed before the end of its line";
        if ((unsigned char)**at < ' ')
            return "a control character in a string must be escaped";
        if (strncmp(*at, "\\u0000", strlen("\\u0000")) == 0)
            return "a string cannot hold a NUL character";
        if (**at == '\\' && !strchr("\"\\/bfnrtu", (*at)[1]))
            return "unknown escape; a backslash is written \\\\";
        *at += **at == '\\' && (*at)[1] ? 2 : first.bytes;
    }
    return NULL;
}

/* Leaves `*at` on the fault that it returns. */
static const char *find_lexical_fault(const char **at) {
    for (int depth = 0; **at; ++*at) {
        char c = **at;
        const char *fault = c == '"' ? skip_string(at) : NULL;
        if (fault)
            return fault;
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        if (depth > JSON_MAX_DEPTH)
            return "nested deeper than the limit of 32 levels";
        if (c == '/' || c == '#')
            return "JSON has no comments";
        if ((c == 'N' && (*at)[1] == 'a') || (c == 'I' && (*at)[1] == 'n'))
            return "JSON has no NaN or Infinity; write \"nan\", \"inf\" or \"-inf\"";
        if (c == '\'')
            return "JSON strings take double quotes";
        if (c == ',') {
            char next = (*at)[1 + strspn(*at + 1, BLANKS)];
            if (next == ']' || next == '}')
                return "JSON allows no trailing comma";
        }
    }
    return NULL;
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

static const char *place_of_key(const char *at, size_t ordinal) {
    for (const char *latest_string = at;; at++) {
        if (*at == '"') {
            latest_string = at;
            skip_string(&at);
        } else if (*at == ':' && ordinal-- == 0) {
            return latest_string;
        }
    }
}

static warp_status check_tree(source_text source, const cJSON *root, const char *end) {
    end += strspn(end, BLANKS);
    if (!root)
        return refuse(source, end,
                      *end ? "not valid JSON; look for a missing comma, colon, quote or bracket"
                           : "the text ends before the JSON does");
    if (*end)
        return refuse(source, end, "trailing text after the end of the JSON");
    key duplicate = find_duplicate(root, &(size_t){0});
    if (!duplicate.name)
        return WARP_OK;
    char *cause = text_format("duplicate key \"%.200s\"", duplicate.name);
    warp_status status = refuse(source, place_of_key(source.start, duplicate.ordinal), cause);
    free(cause);
    return status;
}

warp_status json_parse(const char *text, size_t bytes, const char *source_name, cJSON **root) {
    *root = NULL;
    if (strlen(text) != bytes)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s: has NUL bytes, so it is UTF-16 or not text; save it as UTF-8",
                         source_name);
    text = text_after_mark(text);
    if (!text[strspn(text, BLANKS)])
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: is empty", source_name);

    source_text source = {source_name, text};
    const char *place = text;
    const char *fault = find_lexical_fault(&place);
    if (fault)
        return refuse(source, place, fault);
    cJSON *tree = cJSON_ParseWithOpts(text, &place, false);
    warp_status status = check_tree(source, tree, place);
    if (status == WARP_OK)
        *root = tree;
    else
        cJSON_Delete(tree);
    return status;
}

warp_status json_read_file(const char *path, size_t limit_bytes, cJSON **root) {
    char *text;
    size_t bytes;
    *root = NULL;
    WARP_TRY(file_read(path, limit_bytes, &text, &bytes));
    warp_status status = json_parse(text, bytes, path, root);
    free(text);
    return status;
}
