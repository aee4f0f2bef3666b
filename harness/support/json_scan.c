#include "support/json_scan.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct container {
    const char *start;
    size_t commas;
    bool unlimited, streamed;
} container;

typedef struct scanner {
    const char *at;
    const json_rules *rules;
    json_outline outline;
    const char *string; /* the latest, after its quote */
    container open[JSON_MAX_DEPTH + 1];
    int depth; /* open[0] stands for the outside */
} scanner;

/* The functions that scan give the fault at `at`, or NULL with `at` on their last character. */

static const char *scan_escape(const char **at) {
    const char *kind = *at + 1;
    if (strncmp(kind, "u0000", strlen("u0000")) == 0)
        return "a string cannot hold a NUL character";
    if (*kind == 'u' ? strspn(kind + 1, "0123456789abcdefABCDEF") < 4
                     : !strchr("\"\\/bfnrt", *kind))
        return "unknown escape; a backslash is written \\\\";
    *at += *kind != '\0';
    return NULL;
}

static const char *scan_character(const char **at) {
    if (strchr("\r\n", **at))
        return "a string is not closed before the end of its line";
    if ((unsigned char)**at < ' ')
        return "a control character in a string must be escaped";
    character first = text_first_character(*at);
    *at += first.bytes - 1;
    return first.valid ? NULL : "this is not UTF-8; save the file as UTF-8";
}

static const char *scan_string(const char **at) {
    const char *fault = NULL;
    while (!fault) {
        const char *next = *at + 1;
        while ((signed char)*next >= ' ' && *next != '"' && *next != '\\')
            next++;
        *at = next;
        if (*next == '"')
            break;
        fault = *next == '\\' ? scan_escape(at) : scan_character(at);
    }
    return fault;
}

static bool is_among(const char *word, size_t length, const char *const *list,
                     int (*compare)(const char *, const char *, size_t)) {
    for (; list && *list; list++)
        if (strlen(*list) == length && compare(word, *list, length) == 0)
            return true;
    return false;
}

static const char *scan_word(const char **at) {
    static const char *const literals[] = {"true", "false", "null", NULL};
    static const char *const pythonic[] = {"true", "false", "null", "none", NULL};
    static const char *const nonfinite[] = {"nan", "inf", "infinity", NULL};
    size_t length = 0;
    while (isalnum((unsigned char)(*at)[length]) || (*at)[length] == '_')
        length++;
    if (is_among(*at, length, literals, strncmp)) {
        *at += length - 1;
        return NULL;
    }
    if (is_among(*at, length, nonfinite, strncasecmp))
        return "JSON has no NaN or Infinity; write \"nan\", \"inf\" or \"-inf\", with the quotes";
    if (is_among(*at, length, pythonic, strncasecmp))
        return "JSON spells these true, false and null";
    return "not valid JSON; keys and names take double quotes";
}

static const char *scan_number(const char **at) {
    const char *end = *at;
    /* cJSON would read the length 1,000,000 as the three lengths 1, 0 and 0. */
    if (*end == '0' && isdigit((unsigned char)end[1]))
        return "a JSON number has no leading zero and no thousands separator; write 1000000 or 1e6";
    while (isdigit((unsigned char)*end) || *end == '.' || *end == 'e' || *end == 'E' ||
           *end == '+' || *end == '-')
        end++;
    const char *next = end + (*end == ' ');
    if (isalpha((unsigned char)*end) || (*next && strchr("_*^<", *next)))
        return "a JSON number is plain decimal, such as 1048576 or 1e6";
    *at = end - 1;
    return NULL;
}

static bool follows_key(const scanner *scan, const char *const *keys) {
    return scan->depth && *scan->open[scan->depth].start == '{' && scan->string &&
           is_among(scan->string, strcspn(scan->string, "\""), keys, strncmp);
}

static const char *open_container(scanner *scan) {
    if (scan->depth == JSON_MAX_DEPTH)
        return "nested deeper than the limit of 32 levels";
    container inner = {.start = scan->at,
                       .unlimited = !scan->rules->most_items || scan->open[scan->depth].unlimited ||
                                    follows_key(scan, scan->rules->unlimited_keys),
                       .streamed =
                           scan->depth == 1 && *scan->at == '[' && !scan->outline.list_start &&
                           follows_key(scan, (const char *[]){scan->rules->streamed_key, NULL})};
    scan->open[++scan->depth] = inner;
    scan->string = NULL;
    return NULL;
}

static void close_container(scanner *scan) {
    const container *inner = &scan->open[scan->depth--];
    if (inner->streamed) {
        scan->outline.list_start = inner->start + 1;
        scan->outline.list_end = scan->at;
    }
}

static const char *scan_comma(scanner *scan) {
    const char *next = scan->at + 1;
    while (isspace((unsigned char)*next))
        next++;
    if (*next == ']' || *next == '}')
        return "JSON allows no trailing comma";
    container *inner = &scan->open[scan->depth];
    if (inner->unlimited || ++inner->commas < scan->rules->most_items)
        return NULL;
    scan->at = inner->start;
    return scan->rules->too_many_items;
}

static const char *scan_token(scanner *scan) {
    unsigned char first = (unsigned char)*scan->at;
    switch (first) {
    case '"':
        scan->string = scan->at + 1;
        return scan_string(&scan->at);
    case '[':
    case '{':
        return open_container(scan);
    case ']':
    case '}':
        if (scan->depth)
            close_container(scan);
        return NULL;
    case ',':
        return scan->depth ? scan_comma(scan) : NULL;
    case '/':
    case '#':
        return "JSON has no comments";
    case '\'':
        return "JSON strings take double quotes";
    default:
        if (first >= 0x80)
            return "JSON is plain ASCII outside strings; look for a curly quote or a no-break "
                   "space";
        return isdigit(first)   ? scan_number(&scan->at)
               : isalpha(first) ? scan_word(&scan->at)
                                : NULL;
    }
}

json_outline json_scan(const char *text, const json_rules *rules) {
    scanner scan = {.at = text + strspn(text, JSON_BLANKS), .rules = rules};
    for (; *scan.at; scan.at++) {
        scan.outline.fault = scan_token(&scan);
        if (scan.outline.fault || !scan.depth)
            break;
    }
    scan.outline.end = scan.at;
    return scan.outline;
}

const char *json_scan_to_key(const char *text, size_t ordinal) {
    for (const char *at = text, *latest_string = text;; at++) {
        if (*at == '"') {
            latest_string = at;
            scan_string(&at);
        } else if (*at == ':' && ordinal-- == 0) {
            return latest_string;
        }
    }
}
