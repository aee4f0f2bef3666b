/* `constants`: an object whose members sweep, and multiply. The library judges names and values,
 * unless they are for a user's kernel. */
#include "config/setting.h"
#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static name_list constant_names(void) {
    name_list names = {0};
    for (; reduce_constant_at(names.count); names.count++)
        names.items[names.count] = reduce_constant_at(names.count)->name;
    return names;
}

static bool is_known(const char *name) {
    for (size_t i = 0; reduce_constant_at(i); i++)
        if (strcmp(reduce_constant_at(i)->name, name) == 0)
            return true;
    return false;
}

/* These two name the status in their messages, for scripts to match on. */
static warp_status read_constant(const reader *config, const char *name, const cJSON *item,
                                 reduce_constant *constant) {
    number value;
    *constant = (reduce_constant){.name = name};
    if (read_whole_number(config, item, INT64_MIN, INT64_MAX, &value) != WARP_OK)
        return warp_fail(WARP_INVALID_VALUE, "%s (%s)", warp_error_message(),
                         warp_status_name(WARP_INVALID_VALUE));
    constant->value = (int64_t)value;
    return WARP_OK;
}

static warp_status check_constant(const reader *config, const char *name, const cJSON *item) {
    reduce_constant constant;
    WARP_TRY(read_constant(config, name, item, &constant));
    warp_status status =
        reduce_options_check(&(reduce_options){.constants = &constant, .constant_count = 1});
    if (status == WARP_OK)
        return WARP_OK;
    warp_fail(status, "%s (%s)", warp_error_message(), warp_status_name(status));
    name_list names = constant_names();
    const char *nearest = is_known(name) ? NULL : nearest_spelling(name, names.items, names.count);
    if (nearest)
        warp_fail(status, "%s; did you mean \"%s\"?", warp_error_message(), nearest);
    return locate(config, item, status);
}

warp_status check_constants(const reader *config, const cJSON *object, bool known_only) {
    for (const cJSON *member = object->child; member; member = member->next) {
        if (is_note(member) || (known_only && !is_known(member->string)))
            continue;
        const cJSON *item;
        WARP_TRY(first_of_sweep(config, member, &item));
        for (; item; item = next_of_sweep(member, item))
            WARP_TRY(check_constant(config, member->string, item));
    }
    return WARP_OK;
}

typedef struct constant_set {
    const cJSON *object;
    reduce_constant chosen[REDUCE_MAX_CONSTANTS]; /* for the members passed so far */
    size_t count;
    bool repeats_known;
} constant_set;

static void append_constants(constant_list *list, const constant_set *set, bool known) {
    for (size_t i = 0; i < set->count; i++)
        if (is_known(set->chosen[i].name) == known)
            list->items[list->count++] = set->chosen[i];
}

static warp_status add_point(reader *config, const constant_set *set, sweep *values) {
    if (values->count == CONFIG_MAX_CASES)
        return refuse_too_many_cases(config, set->object);
    constant_list *list =
        keep(config, allocate(1, sizeof *list + set->count * sizeof *list->items));
    append_constants(list, set, true);
    list->known_count = list->count;
    append_constants(list, set, false);
    bool none_twice = list->count && !list->known_count && values->count &&
                      !values->values[values->count - 1].constants->known_count;
    list->repeats_known = set->repeats_known || none_twice;
    sweep_add(values, set->object)->constants = list;
    return WARP_OK;
}

/* Adds every way to complete `set` from `member` on. */
static warp_status add_combinations(reader *config, const cJSON *member, constant_set set,
                                    sweep *values) {
    if (member && is_note(member))
        member = member->next;
    if (!member)
        return add_point(config, &set, values);
    if (set.count == REDUCE_MAX_CONSTANTS)
        return refuse(config, set.object, "has more than the limit of %d", REDUCE_MAX_CONSTANTS);
    WARP_TRY(check_identifier(config, member));
    for (size_t i = 0; i < set.count; i++)
        if (strcasecmp(set.chosen[i].name, member->string) == 0)
            return refuse(config, member, "differs only in case from \"%s\"", set.chosen[i].name);
    reduce_constant *constant = &set.chosen[set.count++];
    const cJSON *item;
    WARP_TRY(first_of_sweep(config, member, &item));
    for (; item; item = next_of_sweep(member, item)) {
        WARP_TRY(read_constant(config, member->string, item, constant));
        WARP_TRY(add_combinations(config, member->next, set, values));
        set.repeats_known |= !is_known(member->string);
    }
    return WARP_OK;
}

warp_status read_constants(reader *config, const cJSON *item, sweep *values) {
    if (!cJSON_IsObject(item))
        return refuse(config, item, "must be an object, such as {\"block\": [128, 256]}");
    if (!config->kernel_count) /* otherwise it depends on each case's strategies */
        WARP_TRY(check_constants(config, item, false));
    return add_combinations(config, item->child, (constant_set){.object = item}, values);
}
