/* `data` and `expect`. */
#include "config/key.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static size_t count_leaves(const cJSON *item) {
    if (!cJSON_IsArray(item))
        return 1;
    size_t count = 0;
    for (const cJSON *child = item->child; child; child = child->next)
        count += count_leaves(child);
    return count;
}

static warp_status read_leaves(const reader *config, const cJSON *item, number **next) {
    if (!cJSON_IsArray(item))
        return read_number(config, item, (*next)++);
    for (const cJSON *child = item->child; child; child = child->next)
        WARP_TRY(read_leaves(config, child, next));
    return WARP_OK;
}

/* One number, a list, or nested lists as NumPy's tolist() gives them. */
static warp_status read_numbers(reader *config, const cJSON *item, number_list *list) {
    list->count = count_leaves(item);
    number *next = keep(config, allocate(list->count, sizeof *next));
    list->items = next;
    return read_leaves(config, item, &next);
}

static int by_index(const void *left, const void *right) {
    const data_patch *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static warp_status read_patch(const reader *config, const cJSON *member, data_patch *patch) {
    const char *digits = member->string;
    errno = 0;
    patch->index = strtoll(digits, NULL, 10);
    if (errno || !*digits || digits[strspn(digits, "0123456789")])
        return refuse(config, member, "the key must be an index into the storage, such as \"33\"");
    return read_number(config, member, &patch->value);
}

/* Leaves them in order of index. */
static warp_status read_patches(reader *config, const cJSON *set, data_spec *spec) {
    if (!cJSON_IsObject(set))
        return refuse(config, set, "must be an object keyed by index, such as {\"33\": 1}");
    data_patch *patches = keep(config, allocate(cJSON_GetArraySize(set), sizeof *patches));
    spec->patches = patches;
    for (const cJSON *member = set->child; member; member = member->next)
        if (!is_note(member))
            WARP_TRY(read_patch(config, member, &patches[spec->patch_count++]));
    qsort(patches, spec->patch_count, sizeof *patches, by_index);
    for (size_t i = 1; i < spec->patch_count; i++)
        if (patches[i].index == patches[i - 1].index)
            return refuse(config, set, "index %" PRId64 " is set twice", patches[i].index);
    return WARP_OK;
}

static char *label_of_values(const data_spec *spec) {
    number_hash hash = NUMBER_HASH_START;
    for (size_t i = 0; i < spec->values.count; i++)
        hash = hash_number(hash, spec->values.items[i], ',');
    for (size_t i = 0; i < spec->patch_count; i++)
        hash = hash_number(hash_number(hash, spec->patches[i].index, ':'), spec->patches[i].value,
                           ',');
    return text_format("values=%s", hash_text(hash).text);
}

static warp_status read_values(reader *config, const cJSON *object, data_source *data) {
    data->spec.kind = DATA_VALUES;
    WARP_TRY(read_numbers(config, json_member(object, "values"), &data->spec.values));
    if (json_member(object, "set"))
        WARP_TRY(read_patches(config, json_member(object, "set"), &data->spec));
    data->label = keep(config, label_of_values(&data->spec));
    return WARP_OK;
}

static warp_status read_file_name(reader *config, const cJSON *item, data_source *data) {
    WARP_TRY(read_path(config, item, &data->spec.path));
    data->spec.kind = DATA_FILE;
    data->label = keep(config, text_format("file=%s", item->valuestring));
    return WARP_OK;
}

static warp_status read_distribution(reader *config, const cJSON *item, data_source *data) {
    if (text_ends_with(item->valuestring, ".npy"))
        return refuse(config, item, "a file is given as {\"file\": \"%.200s\"}", item->valuestring);
    const char *names[DATA_VALUES];
    for (int kind = 0; kind < DATA_VALUES; kind++)
        names[kind] = data_distribution_name((data_kind)kind);
    size_t index;
    WARP_TRY(match_name(config, item, "distribution", item->valuestring, names, COUNT_OF(names),
                        &index));
    data->spec.kind = (data_kind)index;
    data->label = names[index];
    return WARP_OK;
}

warp_status read_data(reader *config, const cJSON *item, sweep *values) {
    static const char *const members[] = {"file", "values", "set"};
    data_source *data = keep(config, allocate(1, sizeof *data));
    sweep_add(values, item)->data = data;
    if (cJSON_IsString(item))
        return read_distribution(config, item, data);
    if (cJSON_IsObject(item))
        WARP_TRY(check_members(config, item, members, COUNT_OF(members)));
    const cJSON *file = json_member(item, "file");
    if (file && (json_member(item, "values") || json_member(item, "set")))
        return refuse(config, item, "\"file\" cannot be combined with \"values\" or \"set\"");
    if (file)
        return read_file_name(config, file, data);
    if (json_member(item, "values"))
        return read_values(config, item, data);
    return refuse(config, item,
                  "must be a distribution's name, {\"file\": ...} or {\"values\": [...]}");
}

const answer_set *answers_of(const known_answers *expect, op_id op) {
    for (size_t i = 0; i < expect->count; i++)
        if (!expect->keyed || expect->sets[i].op == op)
            return &expect->sets[i];
    return NULL;
}

static warp_status read_answers(reader *config, const cJSON *item, known_answers *expect) {
    answer_set set = {.source = item};
    if (expect->keyed)
        WARP_TRY(match_op(config, item, item->string, &set.op));
    if (expect->keyed && answers_of(expect, set.op))
        return refuse(config, item, "this op's answers are given twice");
    WARP_TRY(read_numbers(config, item, &set.answers));
    expect->sets[expect->count++] = set;
    return WARP_OK;
}

warp_status read_expect(reader *config, const cJSON *item, sweep *values) {
    known_answers *expect = keep(config, allocate(1, sizeof *expect));
    sweep_add(values, item)->expect = expect;
    expect->keyed = cJSON_IsObject(item);
    expect->sets =
        keep(config, allocate(expect->keyed ? cJSON_GetArraySize(item) : 1, sizeof *expect->sets));
    if (!expect->keyed)
        return read_answers(config, item, expect);
    for (const cJSON *member = item->child; member; member = member->next)
        if (!is_note(member))
            WARP_TRY(read_answers(config, member, expect));
    return WARP_OK;
}
