/* Reads a config's entries, counts their cases, and only then expands them. */
#include "config/definitions.h"
#include "config/entry.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct loaded_config {
    case_list list; /* first, so that the list leads back here */
    reader config;
    entry *entries;
    size_t entry_count;
    size_t most_cases;
} loaded_config;

static warp_status read_override(reader *config, config_key key, const char *option,
                                 const char *value, entry *overrides) {
    if (!value)
        return WARP_OK;
    cJSON *holder = cJSON_CreateObject();
    warp_status status =
        entry_read_key(config, key, cJSON_AddStringToObject(holder, option, value), overrides);
    cJSON_Delete(holder);
    return status;
}

/* What every entry is completed with. */
typedef struct top_level {
    entry defaults, overrides;
} top_level;

static warp_status read_top_level(reader *config, case_overrides options, top_level *top) {
    *top = (top_level){0};
    if (json_member(config->root, "format") && json_member(config->root, "results"))
        return refuse(config, config->root,
                      "this is a result file, for compare or report, not a config");
    const cJSON *schema = json_member(config->root, "$schema");
    if (schema)
        WARP_TRY(read_text(config, schema, &(const char *){NULL}));
    WARP_TRY(read_definitions(config, options.allow_code));
    WARP_TRY(read_override(config, KEY_BACKEND, "--backend", options.backend, &top->overrides));
    WARP_TRY(read_override(config, KEY_STRATEGY, "--strategy", options.strategy, &top->overrides));
    return entry_read(config, config->root, &top->defaults);
}

/* Past the limit, any number that is past it. */
static size_t count_cases(const entry *given) {
    size_t cases = 1;
    for (int key = 0; key < KEY_END && cases <= CONFIG_MAX_CASES; key++)
        cases *= given->sweeps[key].count ? given->sweeps[key].count : 1;
    return cases;
}

/* 0 if there is no next entry, or it has a fault. Keeps nothing. */
static size_t count_next_entry(reader *config, const top_level *top, json_stream *objects) {
    size_t kept_count = config->kept_count;
    cJSON *object;
    entry own;
    bool valid = json_next(objects, &object) == WARP_OK && object &&
                 entry_read(config, object, &own) == WARP_OK &&
                 entry_complete(config, &top->defaults, &top->overrides, &own) == WARP_OK;
    release_kept(config, kept_count);
    cJSON_Delete(object);
    return valid ? count_cases(&own) : 0;
}

/* Holds one entry at a time, so that refusing too many cases takes little memory. Other faults are
 * left to the full reading, which can place them. */
static warp_status check_size(const char *path, const char *text, case_overrides options) {
    reader config;
    json_stream objects;
    top_level top;
    size_t cases = 0, entries = 0;
    bool more = reader_open(&config, path, text, &objects) == WARP_OK &&
                objects.at != objects.end && read_top_level(&config, options, &top) == WARP_OK;
    for (; more; entries++) {
        size_t added = count_next_entry(&config, &top, &objects);
        cases += added;
        more = added && cases <= CONFIG_MAX_CASES;
    }
    reader_close(&config);
    return cases <= CONFIG_MAX_CASES ? WARP_OK
                                     : warp_fail(WARP_INVALID_ARGUMENT, "%s: cases[%zu]: %s", path,
                                                 entries - 1, TOO_MANY_CASES);
}

static warp_status add_entry(loaded_config *loaded, entry own, const entry *defaults,
                             const entry *overrides) {
    WARP_TRY(entry_complete(&loaded->config, defaults, overrides, &own));
    loaded->most_cases += count_cases(&own);
    if (loaded->most_cases > CONFIG_MAX_CASES)
        return refuse_too_many_cases(&loaded->config, own.object);
    loaded->entries = grow(loaded->entries, loaded->entry_count, sizeof own);
    loaded->entries[loaded->entry_count++] = own;
    return WARP_OK;
}

static warp_status read_entries(loaded_config *loaded, case_overrides options) {
    reader *config = &loaded->config;
    top_level top;
    WARP_TRY(read_top_level(config, options, &top));
    const cJSON *cases = json_member(config->root, "cases");
    if (!cases)
        return add_entry(loaded, top.defaults, &(entry){0}, &top.overrides);
    if (!cJSON_IsArray(cases) || !cases->child)
        return refuse(config, cases, "must be a list of at least one case");
    for (const cJSON *object = cases->child; object; object = object->next) {
        entry own;
        WARP_TRY(entry_read(config, object, &own));
        WARP_TRY(add_entry(loaded, own, &top.defaults, &top.overrides));
    }
    return WARP_OK;
}

/* Steps the keys from `first` up to `end` like an odometer; false once they are back at the start.
 * Sweeping a key that is ignored would only repeat a case. */
static bool advance(const entry *from, int first, int end, choice *chosen) {
    for (int key = end - 1; key >= first; key--) {
        const sweep *values = &from->sweeps[key];
        if (!values->count || is_ignored(chosen, (config_key)key))
            continue;
        if (++chosen->of[key] < values->values + values->count)
            return true;
        chosen->of[key] = values->values;
    }
    return false;
}

static void add_case(const reader *config, const choice *chosen, bench_case bench,
                     case_list *list) {
    const setting *const *of = chosen->of;
    bench.backend = of[KEY_BACKEND] ? of[KEY_BACKEND]->text : "auto";
    bench.strategy = of[KEY_STRATEGY] ? of[KEY_STRATEGY]->text : "auto";
    bench.kernel = kernel_named(config, bench.strategy);
    if (of[KEY_CONSTANTS]) {
        const constant_list *constants = of[KEY_CONSTANTS]->constants;
        if (!bench.kernel && constants->repeats_known)
            return;
        bench.constants = constants->items;
        bench.constant_count = bench.kernel ? constants->count : constants->known_count;
    }
    list->cases[list->count++] = bench;
}

static warp_status expand_entry(reader *config, const entry *from, case_list *list) {
    choice chosen = {.object = from->object};
    for (int key = 0; key < KEY_END; key++)
        chosen.of[key] = from->sweeps[key].values;
    do {
        bench_case bench;
        WARP_TRY(case_build(config, &chosen, &bench));
        do
            add_case(config, &chosen, bench, list);
        while (advance(from, KEY_BACKEND, KEY_END, &chosen));
    } while (advance(from, 0, KEY_BACKEND, &chosen));
    return WARP_OK;
}

static warp_status load(loaded_config *loaded, const char *path, const char *text,
                        case_overrides overrides) {
    WARP_TRY(check_size(path, text, overrides));
    WARP_TRY(reader_open(&loaded->config, path, text, NULL));
    WARP_TRY(read_entries(loaded, overrides));
    loaded->list.cases = allocate(loaded->most_cases, sizeof *loaded->list.cases);
    for (size_t i = 0; i < loaded->entry_count; i++)
        WARP_TRY(expand_entry(&loaded->config, &loaded->entries[i], &loaded->list));
    loaded->list.input_paths = loaded->config.input_paths;
    loaded->list.input_path_count = loaded->config.input_path_count;
    return WARP_OK;
}

warp_status config_parse(const char *path, const char *text, case_overrides overrides,
                         case_list **list) {
    loaded_config *loaded = allocate(1, sizeof *loaded);
    warp_status status = load(loaded, path, text, overrides);
    free(loaded->entries);
    *list = status == WARP_OK ? &loaded->list : NULL;
    if (!*list)
        case_list_free(&loaded->list);
    return status;
}

warp_status config_read(const char *path, char **text) {
    size_t bytes;
    WARP_TRY(file_read(path, CONFIG_MAX_BYTES, text, &bytes));
    if (strlen(*text) == bytes)
        return WARP_OK;
    /* The text is passed on as a C string, so the parser must refuse its NULs here. */
    warp_status status = json_parse(*text, bytes, path, &(cJSON *){NULL});
    free(*text);
    *text = NULL;
    return status;
}

warp_status config_load(const char *path, case_overrides overrides, case_list **list) {
    char *text;
    *list = NULL;
    WARP_TRY(config_read(path, &text));
    warp_status status = config_parse(path, text, overrides, list);
    free(text);
    return status;
}

void case_list_free(case_list *list) {
    if (!list)
        return;
    loaded_config *loaded = (loaded_config *)list;
    reader_close(&loaded->config);
    free(list->cases);
    free(loaded);
}
