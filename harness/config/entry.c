#include "config/entry.h"

#include "support/json.h"
#include "support/memory.h"

typedef enum sweep_form { BY_LIST, BY_LIST_OF_LISTS, NEVER } sweep_form;
typedef enum key_scope { REDUCTIONS = 1, PRIMITIVES = 2, BOTH = REDUCTIONS | PRIMITIVES } key_scope;

static const struct {
    setting_reader *read;
    sweep_form form;
    key_scope scope;
} keys[] = {
#define ROW(id, name, read, form, scope) {read, form, scope},
    CONFIG_KEYS(ROW)
#undef ROW
};

/* Those from KEY_END on are for the top level alone. */
static const char *const key_names[] = {
#define NAME(id, name, read, form, scope) #name,
    CONFIG_KEYS(NAME)
#undef NAME
        "cases",
    "ops", "kernels", "$schema"};

static warp_status read_sweep(reader *config, config_key key, const cJSON *item, sweep *values) {
    bool nested = cJSON_IsArray(item) && cJSON_IsArray(item->child);
    if (keys[key].form == NEVER || (keys[key].form == BY_LIST_OF_LISTS && !nested))
        return keys[key].read(config, item, values);
    const cJSON *value;
    WARP_TRY(first_of_sweep(config, item, &value));
    for (; value; value = next_of_sweep(item, value)) {
        WARP_TRY(keys[key].read(config, value, values));
        if (values->count > CONFIG_MAX_CASES)
            return refuse_too_many_cases(config, item);
    }
    return WARP_OK;
}

warp_status entry_read_key(reader *config, config_key key, const cJSON *item, entry *result) {
    sweep values = {0};
    warp_status status = read_sweep(config, key, item, &values);
    keep(config, values.values);
    result->sweeps[key] = values;
    return status;
}

warp_status entry_read(reader *config, const cJSON *object, entry *result) {
    *result = (entry){.object = object};
    if (!cJSON_IsObject(object))
        return refuse(config, object,
                      "must be an object, such as {\"op\": \"sum\", \"shape\": [1000]}");
    for (size_t i = KEY_END; object != config->root && i < COUNT_OF(key_names); i++)
        if (json_member(object, key_names[i]))
            return refuse(config, object,
                          "unknown key \"%s\" in a case; it belongs at the top level",
                          key_names[i]);
    WARP_TRY(check_members(config, object, key_names,
                           object == config->root ? COUNT_OF(key_names) : KEY_END));
    for (int key = 0; key < KEY_END; key++) {
        const cJSON *item = json_member(object, key_names[key]);
        if (item)
            WARP_TRY(entry_read_key(config, (config_key)key, item, result));
    }
    return WARP_OK;
}

/* 0 if the entry names neither an op nor a primitive. */
static unsigned scope_of(const entry *given) {
    return (given->sweeps[KEY_OP].count ? REDUCTIONS : 0) |
           (given->sweeps[KEY_PRIMITIVE].count ? PRIMITIVES : 0);
}

static bool sweeps_op(const sweep *values, op_id op) {
    for (size_t i = 0; i < values->count; i++)
        if (ops_include(values->values[i].ops, op))
            return true;
    return false;
}

/* An answer that no case would check is a mistake. */
static warp_status check_answers_are_used(const reader *config, const entry *given) {
    if (!given->sweeps[KEY_EXPECT].count)
        return WARP_OK;
    const known_answers *expect = given->sweeps[KEY_EXPECT].values->expect;
    for (size_t i = 0; expect->keyed && i < expect->count; i++)
        if (!sweeps_op(&given->sweeps[KEY_OP], expect->sets[i].op))
            return refuse(config, expect->sets[i].source, "the case does not compute %s",
                          op_names(config).items[expect->sets[i].op]);
    return WARP_OK;
}

static size_t count_kernels(const reader *config, const sweep *strategies) {
    size_t count = 0;
    for (size_t i = 0; i < strategies->count; i++)
        count += kernel_named(config, strategies->values[i].text) != NULL;
    return count;
}

/* Beside a user's kernel, our strategies take just the constants that they know. That holds too
 * where --strategy has replaced the kernel among the strategies as `written`. */
static warp_status check_constants_apply(const reader *config, const entry *given,
                                         const sweep *written) {
    const sweep *strategies = &given->sweeps[KEY_STRATEGY], *points = &given->sweeps[KEY_CONSTANTS];
    size_t kernels = count_kernels(config, strategies);
    if (kernels && kernels == strategies->count)
        return WARP_OK;
    bool known_only = kernels || count_kernels(config, written);
    for (size_t i = 0; i < points->count; i++)
        if (i == 0 || points->values[i].source != points->values[i - 1].source)
            WARP_TRY(check_constants(config, points->values[i].source, known_only));
    return WARP_OK;
}

warp_status entry_complete(const reader *config, const entry *defaults, const entry *overrides,
                           entry *result) {
    unsigned scope = scope_of(result) ? scope_of(result) : scope_of(defaults);
    if (scope == 0)
        return refuse(config, result->object, "needs \"op\" or \"primitive\"");
    if (scope == BOTH)
        return refuse(config, result->object, "has both \"op\" and \"primitive\"; keep one");
    bool owns_answers = result->sweeps[KEY_EXPECT].count;
    sweep written = (result->sweeps[KEY_STRATEGY].count ? result : defaults)->sweeps[KEY_STRATEGY];
    for (int key = 0; key < KEY_END; key++) {
        sweep *values = &result->sweeps[key];
        bool applies = keys[key].scope & scope;
        if (!applies && values->count)
            return refuse(config, json_member(result->object, key_names[key]), "%s",
                          scope == PRIMITIVES
                              ? "does not apply to a primitive"
                              : "applies only to a primitive; an op's goes under \"constants\"");
        if (applies && overrides->sweeps[key].count)
            *values = overrides->sweeps[key];
        else if (applies && !values->count)
            *values = defaults->sweeps[key];
    }
    if (config->kernel_count)
        WARP_TRY(check_constants_apply(config, result, &written));
    return owns_answers ? check_answers_are_used(config, result) : WARP_OK;
}
