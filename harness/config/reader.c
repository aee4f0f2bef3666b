#include "config/reader.h"

#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(CONFIG_MAX_CASES == 100000, "the message states it");
const char TOO_MANY_CASES[] = "the config expands to more than the limit of 100000 cases";

/* The start of the next number in valid JSON. */
static const char *next_number(const char *at) {
    for (bool quoted = false; quoted || !strchr("-0123456789", *at); at++) {
        if (*at == '"')
            quoted = !quoted;
        else if (*at == '\\')
            at++;
    }
    return at;
}

/* cJSON rounds every number to a double. Walking the text beside the tree, this leaves the digits
 * of each 64-bit integer that was changed in its `valuestring`. */
static void recover_long_integers(cJSON *item, const char **at) {
    if (cJSON_IsNumber(item)) {
        char *end;
        number exact = strtold(next_number(*at), &end);
        *at = end;
        if (exact != item->valuedouble && exact == truncl(exact) && fabsl(exact) > 0x1p53L &&
            exact >= INT64_MIN && exact <= UINT64_MAX)
            item->valuestring = text_format("%.0Lf", exact);
    }
    for (cJSON *child = item->child; child; child = child->next)
        recover_long_integers(child, at);
}

static void add_input(reader *config, const char *path) {
    config->input_paths = (const char **)grow((void *)config->input_paths, config->input_path_count,
                                              sizeof *config->input_paths);
    config->input_paths[config->input_path_count++] = path;
}

warp_status reader_open(reader *config, const char *path, const char *text, json_stream *cases) {
    static const char *const data_keys[] = {"values", "set", "expect", "segments", "note", NULL};
    json_rules rules = {.streamed_key = cases ? "cases" : NULL,
                        .most_items = CONFIG_MAX_CASES,
                        .too_many_items = TOO_MANY_CASES,
                        .unlimited_keys = data_keys};
    *config = (reader){0};
    config->path = keep(config, text_copy(path));
    add_input(config, config->path);
    WARP_TRY(json_open(text, strlen(text), path, &rules, &config->root,
                       cases ? cases : &(json_stream){0}));
    if (!cases)
        recover_long_integers(config->root, &text);
    return WARP_OK;
}

void release_kept(reader *config, size_t count) {
    while (config->kept_count > count)
        free(config->kept[--config->kept_count]);
}

void reader_close(reader *config) {
    release_kept(config, 0);
    free((void *)config->kept);
    free((void *)config->input_paths);
    cJSON_Delete(config->root);
}

void *keep(reader *config, void *memory) {
    config->kept = (void **)grow((void *)config->kept, config->kept_count, sizeof *config->kept);
    config->kept[config->kept_count++] = memory;
    return memory;
}

/* ".cases[2].op", to free; NULL unless `place` is `item` or lies inside it. */
static char *key_path(const cJSON *item, const cJSON *place) {
    if (item == place)
        return text_copy("");
    size_t index = 0;
    for (const cJSON *child = item->child; child; child = child->next, index++) {
        char *rest = key_path(child, place);
        if (rest) {
            char *path = child->string ? text_format(".%.80s%s", child->string, rest)
                                       : text_format("[%zu]%s", index, rest);
            free(rest);
            return path;
        }
    }
    return NULL;
}

warp_status locate(const reader *config, const cJSON *place, warp_status status) {
    if (status == WARP_OK)
        return WARP_OK;
    char *path = key_path(config->root, place);
    if (!path && place->string)
        warp_fail(status, "%s: %s", place->string, warp_error_message());
    else if (!path || !*path)
        warp_fail(status, "%s: %s", config->path, warp_error_message());
    else
        warp_fail(status, "%s: %s: %s", config->path, path + (*path == '.'), warp_error_message());
    free(path);
    return status;
}

warp_status refuse(const reader *config, const cJSON *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vformat(format, arguments);
    va_end(arguments);
    warp_fail(WARP_INVALID_ARGUMENT, "%s", cause);
    free(cause);
    return locate(config, place, WARP_INVALID_ARGUMENT);
}

warp_status refuse_word(const reader *config, const cJSON *place, const char *kind,
                        const char *word, const char *const *names, size_t count) {
    const char *nearest = nearest_spelling(word, names, count);
    if (nearest)
        return refuse(config, place, "unknown %s \"%.80s\"; did you mean \"%s\"?", kind, word,
                      nearest);
    warp_fail(WARP_INVALID_ARGUMENT, "unknown %s \"%.80s\"; it must be one of", kind, word);
    for (size_t i = 0; i < count; i++)
        warp_fail(WARP_INVALID_ARGUMENT, "%s%s %s", warp_error_message(), i ? "," : "", names[i]);
    return locate(config, place, WARP_INVALID_ARGUMENT);
}

bool is_note(const cJSON *member) {
    return strcmp(member->string, "note") == 0;
}

warp_status check_members(const reader *config, const cJSON *object, const char *const *names,
                          size_t count) {
    for (const cJSON *member = object->child; member; member = member->next) {
        bool known = is_note(member);
        for (size_t i = 0; i < count && !known; i++)
            known = strcmp(member->string, names[i]) == 0;
        if (!known)
            return refuse_word(config, object, "key", member->string, names, count);
    }
    return WARP_OK;
}

warp_status check_identifier(const reader *config, const cJSON *member) {
    const char *name = member->string, *end = name;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (*end || end == name || isdigit((unsigned char)*name) || end - name > CONFIG_MAX_NAME_BYTES)
        return refuse(config, member,
                      "the name must be a C identifier: up to %d letters, digits and underscores",
                      CONFIG_MAX_NAME_BYTES);
    return WARP_OK;
}

warp_status read_text(const reader *config, const cJSON *item, const char **text) {
    *text = cJSON_IsString(item) ? item->valuestring : "";
    return cJSON_IsString(item) ? WARP_OK : refuse(config, item, "must be a string");
}

/* With its last slash. A piped config has no folder: its files are in the working directory. */
static int folder_length(const char *config_path) {
    static const char *const pipes[] = {"/dev/stdin", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(pipes); i++)
        if (strncmp(config_path, pipes[i], strlen(pipes[i])) == 0)
            return 0;
    const char *slash = strrchr(config_path, '/');
    return slash ? (int)(slash + 1 - config_path) : 0;
}

warp_status read_path(reader *config, const cJSON *item, const char **path) {
    const char *name;
    WARP_TRY(read_text(config, item, &name));
    int folder = *name == '/' ? 0 : folder_length(config->path);
    *path = keep(config, text_format("%.*s%s", folder, config->path, name));
    add_input(config, *path);
    return *name ? WARP_OK : refuse(config, item, "must name a file");
}

warp_status read_number(const reader *config, const cJSON *item, number *value) {
    *value = cJSON_IsNumber(item) ? item->valuedouble : cJSON_IsTrue(item);
    if (item->valuestring)
        return locate(config, item, number_parse(item->valuestring, value));
    if (!cJSON_IsNumber(item) && !cJSON_IsBool(item))
        return refuse(config, item, "must be a number");
    if (isinf(*value))
        return refuse(config, item, "the number overflows; an infinity is written \"inf\"");
    return WARP_OK;
}

warp_status read_whole_number(const reader *config, const cJSON *item, number lowest,
                              number highest, number *value) {
    if (read_number(config, item, value) != WARP_OK || cJSON_IsBool(item))
        return refuse(config, item, "must be a whole number");
    char text[NUMBER_TEXT_BYTES];
    number_format(*value, text);
    if (*value != truncl(*value))
        return refuse(config, item, "%s is not a whole number", text);
    if (*value < lowest && lowest == 0)
        return refuse(config, item, "%s is negative", text);
    if (*value < lowest || *value > highest)
        return refuse(config, item, "%s is out of range: it must be from %.0Lf to %.0Lf", text,
                      lowest, highest);
    return WARP_OK;
}
