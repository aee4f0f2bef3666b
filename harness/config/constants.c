/* `constants`: an object whose members sweep, and multiply. The library judges names and values. */
#include "config/setting.h"
#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static const char *nearest_constant(const char *word) {
    size_t count = 0;
    while (reduce_constant_at(count))
        count++;
    const char **names = (const char **)allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = reduce_constant_at(i)->name;
    const char *nearest = nearest_spelling(word, names, count);
    free((void *)names);
    return nearest;
}

/* The status is named in the message, for scripts to match on. */
static warp_status read_constant(const reader *config, const char *name, const cJSON *item,
                                 reduce_constant *constant) {
    number value;
    warp_status status = read_whole_number(config, item, INT64_MIN, INT64_MAX, &value);
    if (status != WARP_OK)
        return warp_fail(WARP_INVALID_VALUE, "%s (%s)", warp_error_message(),
                         warp_status_name(WARP_INVALID_VALUE));
    *constant = (reduce_constant){name, (int64_t)value};
    status = reduce_options_check(&(reduce_options){.constants = constant, .constant_count = 1});
    if (status == WARP_OK)
        return WARP_OK;
    warp_fail(status, "%s (%s)", warp_error_message(), warp_status_name(status));
    const char *nearest = status == WARP_INVALID_SPEC_ID ? nearest_constant(name) : NULL;
    if (nearest)
        warp_fail(status, "%s; did you mean \"%s\"?", warp_error_message(), nearest);
    return locate(config, item, status);
}

typedef struct constant_set {
    const cJSON *object;
    reduce_constant *chosen; /* for the members passed so far */
    size_t count;
} constant_set;

/* Adds every way to complete `set` from `member` on. Unknown names fail, so depth is bounded. */
static warp_status add_combinations(reader *config, const cJSON *member, constant_set set,
                                    sweep *values) {
    if (member && is_note(member))
        member = member->next;
    if (!member) {
        if (values->count == CONFIG_MAX_CASES)
            return refuse_too_many_cases(config, set.object);
        setting *added = sweep_add(values, set.object);
        added->constant_count = set.count;
        added->constants = memcpy(keep(config, allocate(set.count, sizeof *set.chosen)), set.chosen,
                                  set.count * sizeof *set.chosen);
        return WARP_OK;
    }
    reduce_constant *constant = &set.chosen[set.count++];
    const cJSON *item;
    WARP_TRY(first_of_sweep(config, member, &item));
    for (; item; item = item == member ? NULL : item->next) {
        WARP_TRY(read_constant(config, member->string, item, constant));
        WARP_TRY(add_combinations(config, member->next, set, values));
    }
    return WARP_OK;
}

warp_status read_constants(reader *config, const cJSON *item, sweep *values) {
    if (!cJSON_IsObject(item))
        return refuse(config, item, "must be an object, such as {\"block\": [128, 256]}");
    constant_set set = {item, allocate(cJSON_GetArraySize(item), sizeof *set.chosen), 0};
    warp_status status = add_combinations(config, item->child, set, values);
    free(set.chosen);
    return status;
}
