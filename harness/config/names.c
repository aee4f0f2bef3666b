/* The keys whose values are names: ops, types, backends, strategies, primitives and cache modes. */
#include "config/setting.h"
#include "peers/peer_names.h"
#include "primitives/primitives.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void add_name(name_list *names, const char *name) {
    assert(names->count < COUNT_OF(names->items));
    names->items[names->count++] = name;
}

static bool spells(const char *word, const char *name) {
    word += strspn(word, " \t");
    size_t length = strlen(name);
    return strncasecmp(word, name, length) == 0 && !word[length + strspn(word + length, " \t")];
}

warp_status match_name(const reader *config, const cJSON *place, const char *kind, const char *word,
                       const char *const *names, size_t count, size_t *index) {
    for (size_t i = 0; i < count; i++) {
        if (spells(word, names[i])) {
            *index = i;
            return WARP_OK;
        }
    }
    *index = 0;
    return refuse_word(config, place, kind, word, names, count);
}

warp_status read_name(const reader *config, const cJSON *item, const char *kind,
                      const char *const *names, size_t count, size_t *index) {
    const char *word;
    WARP_TRY(read_text(config, item, &word));
    return match_name(config, item, kind, word, names, count, index);
}

name_list op_names(const reader *config) {
    name_list names = {0};
    for (int op = 0; op < REDUCE_OP_END; op++)
        add_name(&names, reduce_op_name((reduce_op)op));
    for (size_t i = 0; i < config->op_count; i++)
        add_name(&names, config->ops[i].name);
    return names;
}

warp_status match_op(const reader *config, const cJSON *place, const char *word, op_id *op) {
    name_list names = op_names(config);
    return match_name(config, place, "op", word, names.items, names.count, op);
}

bool ops_include(const op_list *ops, op_id op) {
    for (int i = 0; i < ops->count; i++)
        if (ops->items[i] == op)
            return true;
    return false;
}

warp_status read_ops(reader *config, const cJSON *item, sweep *values) {
    const char *text;
    WARP_TRY(read_text(config, item, &text));
    op_list *ops = keep(config, allocate(1, sizeof *ops));
    sweep_add(values, item)->ops = ops;
    for (char *rest = keep(config, text_copy(text)); rest;) {
        op_id op;
        WARP_TRY(match_op(config, item, strsep(&rest, "+"), &op));
        if (ops_include(ops, op))
            return refuse(config, item, "op %s is given twice", op_names(config).items[op]);
        if (ops->count == REDUCE_MAX_OPS)
            return refuse(config, item, "joins more than the limit of %d ops", REDUCE_MAX_OPS);
        ops->items[ops->count++] = op;
    }
    return WARP_OK;
}

warp_status read_dtype(reader *config, const cJSON *item, sweep *values) {
    static const struct {
        const char *name;
        warp_dtype dtype;
    } spellings[] = {
#define OWN_NAME(id, name, bytes, kind) {#name, WARP_##id},
        WARP_DTYPES(OWN_NAME)
#undef OWN_NAME
            {"float16", WARP_F16},
        {"bfloat16", WARP_BF16},
        {"float32", WARP_F32},
        {"float64", WARP_F64},
        {"int8", WARP_I8},
        {"int16", WARP_I16},
        {"int32", WARP_I32},
        {"int64", WARP_I64},
        {"uint8", WARP_U8},
        {"uint16", WARP_U16},
        {"uint32", WARP_U32},
        {"uint64", WARP_U64},
        {"fp16", WARP_F16},
        {"fp32", WARP_F32},
        {"fp64", WARP_F64},
        {"half", WARP_F16},
        {"double", WARP_F64}};
    const char *word;
    WARP_TRY(read_text(config, item, &word));
    if (spells(word, "float") || spells(word, "int") || spells(word, "long"))
        return refuse(config, item,
                      "C, NumPy and PyTorch disagree on the width of \"%.80s\"; did you mean %s?",
                      word, spells(word, "float") ? "\"f32\" or \"f64\"" : "\"i32\" or \"i64\"");
    const char *names[COUNT_OF(spellings)];
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        names[i] = spellings[i].name;
    size_t index;
    WARP_TRY(read_name(config, item, "dtype", names, COUNT_OF(names), &index));
    sweep_add(values, item)->dtype = spellings[index].dtype;
    return WARP_OK;
}

warp_status read_backend(reader *config, const cJSON *item, sweep *values) {
    const char *names[1 + WARP_BACKEND_END] = {"auto"};
    for (int i = 0; i < WARP_BACKEND_END; i++)
        names[1 + i] = warp_backend_name((warp_backend)i);
    if (cJSON_IsString(item) && spells(item->valuestring, "gpu"))
        return refuse(config, item,
                      "unknown backend \"gpu\"; did you mean \"cuda\", \"hip\" or \"auto\"?");
    size_t index;
    WARP_TRY(read_name(config, item, "backend", names, COUNT_OF(names), &index));
    sweep_add(values, item)->text = names[index];
    return WARP_OK;
}

name_list strategy_names(const reader *config) {
    name_list names = {{"auto", "all"}, 2};
#define ADD_PEER(name, backend) add_name(&names, #name);
    PEERS(ADD_PEER)
#undef ADD_PEER
    for (size_t i = 0; reduce_strategy_at(i); i++)
        add_name(&names, reduce_strategy_at(i)->name);
    for (size_t i = 0; i < config->kernel_count; i++)
        add_name(&names, config->kernels[i].name);
    return names;
}

const user_kernel *kernel_named(const reader *config, const char *strategy) {
    for (size_t i = 0; i < config->kernel_count; i++)
        if (strcmp(config->kernels[i].name, strategy) == 0)
            return &config->kernels[i];
    return NULL;
}

warp_status read_strategy(reader *config, const cJSON *item, sweep *values) {
    name_list names = strategy_names(config);
    size_t index;
    warp_status status = read_name(config, item, "strategy", names.items, names.count, &index);
    for (size_t i = 0; status != WARP_OK && cJSON_IsString(item) && i < COUNT_OF(PEER_NAMES); i++)
        if (spells(item->valuestring, PEER_NAMES[i]))
            return refuse(config, item, "%s is a Python peer, which scripts/peers.py runs",
                          PEER_NAMES[i]);
    WARP_TRY(status);
    sweep_add(values, item)->text = names.items[index];
    return WARP_OK;
}

warp_status read_primitive(reader *config, const cJSON *item, sweep *values) {
    name_list names = {{"*"}, 1};
    for (size_t i = 0; primitive_name_at(i); i++)
        add_name(&names, primitive_name_at(i));
    size_t index;
    WARP_TRY(read_name(config, item, "primitive", names.items, names.count, &index));
    for (size_t i = 1; i < names.count; i++)
        if (index == 0 || index == i)
            sweep_add(values, item)->text = names.items[i];
    return WARP_OK;
}

warp_status read_cache(reader *config, const cJSON *item, sweep *values) {
    static const char *const names[] = {"cold", "hot"};
    size_t index;
    WARP_TRY(read_name(config, item, "cache mode", names, COUNT_OF(names), &index));
    sweep_add(values, item)->cold_cache = index == 0;
    return WARP_OK;
}
