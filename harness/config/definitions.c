#include "config/definitions.h"

#include "config/setting.h"
#include "peers/peer_names.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static warp_status read_source(reader *config, const cJSON *item, const char **path,
                               const char **source) {
    WARP_TRY(read_path(config, item, path));
    char *text;
    size_t bytes;
    WARP_TRY(locate(config, item, file_read(*path, CONFIG_MAX_SOURCE_BYTES, &text, &bytes)));
    *source = text_after_mark(keep(config, text));
    if (strlen(text) != bytes)
        return refuse(config, item, "%s: has NUL bytes, so it is not source text in UTF-8", *path);
    return **source ? WARP_OK : refuse(config, item, "%s: is empty", *path);
}

/* Absolute, so that loading it never searches the system's folders. */
static warp_status read_library(reader *config, const cJSON *item, const char **path) {
    const char *written;
    WARP_TRY(read_path(config, item, &written));
    *path = keep(config, realpath(written, NULL));
    return *path ? WARP_OK : refuse(config, item, "%s: cannot read: %s", written, strerror(errno));
}

static warp_status check_new_name(const reader *config, const cJSON *member, const char *kind,
                                  const char *const *taken, size_t count) {
    WARP_TRY(check_identifier(config, member));
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(member->string, taken[i]) == 0)
            return refuse(config, member, "there is already %s called \"%s\"; choose another name",
                          kind, taken[i]);
    return WARP_OK;
}

static warp_status define_op(reader *config, const cJSON *object) {
    static const char *const members[] = {"file", "like"};
    name_list taken = op_names(config);
    WARP_TRY(check_new_name(config, object, "an op", taken.items, taken.count));
    if (cJSON_IsObject(object))
        WARP_TRY(check_members(config, object, members, COUNT_OF(members)));
    const cJSON *file = json_member(object, "file"), *like = json_member(object, "like");
    if (!file)
        return refuse(config, object, "must be an object such as {\"file\": \"%s.h\"}",
                      object->string);
    size_t model = REDUCE_SUM;
    if (like)
        WARP_TRY(read_name(config, like, "op", taken.items, REDUCE_OP_END, &model));
    reduce_custom_op *added = &config->ops[config->op_count++];
    *added = (reduce_custom_op){.name = object->string, .like = (reduce_op)model};
    WARP_TRY(read_source(config, file, &added->path, &added->source));
    reduce_problem alone = {
        .ops = {REDUCE_CUSTOM}, .custom_ops = {added}, .op_count = 1, .dtype = WARP_F32};
    return locate(config, object, reduce_problem_describe(&alone, &(reduce_problem_info){0}));
}

static warp_status define_kernel(reader *config, const cJSON *object) {
    static const char *const members[] = {"source", "library"};
    name_list taken = strategy_names(config);
    WARP_TRY(check_new_name(config, object, "a peer", PEER_NAMES, COUNT_OF(PEER_NAMES)));
    WARP_TRY(check_new_name(config, object, "a strategy", taken.items, taken.count));
    if (cJSON_IsObject(object))
        WARP_TRY(check_members(config, object, members, COUNT_OF(members)));
    const cJSON *source = json_member(object, "source"), *library = json_member(object, "library");
    if (!source == !library)
        return refuse(config, object,
                      "must be either {\"source\": \"kernel.c\"} or {\"library\": \"kernel.so\"}");
    user_kernel *added = &config->kernels[config->kernel_count++];
    added->name = object->string;
    return source ? read_source(config, source, &added->path, &added->source)
                  : read_library(config, library, &added->path);
}

static warp_status define_each(reader *config, const char *key, bool allow_code,
                               warp_status (*define)(reader *, const cJSON *)) {
    const cJSON *object = json_member(config->root, key);
    if (!object)
        return WARP_OK;
    if (!cJSON_IsObject(object))
        return refuse(config, object,
                      "must be an object that defines your own %s by name; a case picks what to "
                      "run with \"op\" and \"strategy\"",
                      key);
    size_t count = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (is_note(member))
            continue;
        if (!allow_code)
            return refuse(config, member,
                          "this names code, which would run with all your permissions; if you "
                          "trust the config and its files, add --allow-code");
        if (++count > CONFIG_MAX_DEFINITIONS)
            return refuse(config, object, "has more than the limit of %d", CONFIG_MAX_DEFINITIONS);
        WARP_TRY(define(config, member));
    }
    return WARP_OK;
}

warp_status read_definitions(reader *config, bool allow_code) {
    WARP_TRY(define_each(config, "ops", allow_code, define_op));
    return define_each(config, "kernels", allow_code, define_kernel);
}
