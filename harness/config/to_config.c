/* Writes a case back as a config. */
#include "config/key.h"
#include "support/json.h"

#include <stdlib.h>

static cJSON *exact_number(number value) {
    char text[NUMBER_TEXT_BYTES];
    return number_format(value, text) ? cJSON_CreateNumber((double)value)
                                      : cJSON_CreateString(text);
}

static void add_nonzero(cJSON *object, const char *key, number value) {
    if (value != 0)
        cJSON_AddItemToObject(object, key, exact_number(value));
}

static void add_integers(cJSON *object, const char *key, const int64_t *items, int64_t count) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (int64_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list, exact_number(items[i]));
}

static void add_numbers(cJSON *object, const char *key, number_list numbers) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < numbers.count; i++)
        cJSON_AddItemToArray(list, exact_number(numbers.items[i]));
}

static void add_dtype(cJSON *object, const char *key, warp_dtype dtype) {
    if (dtype != WARP_DTYPE_DEFAULT)
        cJSON_AddStringToObject(object, key, warp_dtype_name(dtype));
}

static void add_values(cJSON *data, const data_spec *spec) {
    add_numbers(data, "values", spec->values);
    cJSON *set = spec->patch_count ? cJSON_AddObjectToObject(data, "set") : NULL;
    for (size_t i = 0; i < spec->patch_count; i++) {
        char index[NUMBER_TEXT_BYTES];
        snprintf(index, sizeof index, "%lld", (long long)spec->patches[i].index);
        cJSON_AddItemToObject(set, index, exact_number(spec->patches[i].value));
    }
}

/* Absolute, since the new config may be saved anywhere. */
static void add_path(cJSON *object, const char *key, const char *path) {
    char *absolute = realpath(path, NULL);
    cJSON_AddStringToObject(object, key, absolute ? absolute : path);
    free(absolute);
}

static void add_data(cJSON *config, const data_spec *spec) {
    if (spec->kind == DATA_VALUES) {
        add_values(cJSON_AddObjectToObject(config, "data"), spec);
    } else if (spec->kind == DATA_FILE) {
        add_path(cJSON_AddObjectToObject(config, "data"), "file", spec->path);
    } else if (spec->kind != DATA_UNIFORM) {
        cJSON_AddStringToObject(config, "data", data_distribution_name(spec->kind));
    }
}

static void add_expect(cJSON *config, const bench_case *bench) {
    cJSON *expect = cJSON_AddObjectToObject(config, "expect");
    for (int i = 0; i < bench->problem.op_count; i++)
        if (bench->expect->answers[i].count)
            add_numbers(expect, reduce_problem_op_name(&bench->problem, i),
                        bench->expect->answers[i]);
}

static void add_segments(cJSON *config, const segments_spec *spec, int64_t rows) {
    if (spec->offsets) {
        add_integers(config, "segments", spec->offsets, rows + 1);
        return;
    }
    cJSON *recipe = cJSON_AddObjectToObject(config, "segments");
    add_nonzero(recipe, "rows", rows);
    cJSON_AddStringToObject(recipe, "lengths", SEGMENT_LENGTH_NAMES[spec->lengths]);
    add_nonzero(recipe, "empty", spec->empty_share);
}

static cJSON *add_definition(cJSON *config, const char *key, const char *name) {
    cJSON *all = json_member(config, key);
    return cJSON_AddObjectToObject(all ? all : cJSON_AddObjectToObject(config, key), name);
}

static void add_definitions(cJSON *config, const bench_case *bench) {
    for (int i = 0; i < bench->problem.op_count; i++) {
        const reduce_custom_op *own = bench->problem.custom_ops[i];
        if (!own)
            continue;
        cJSON *op = add_definition(config, "ops", own->name);
        add_path(op, "file", own->path);
        cJSON_AddStringToObject(op, "like", reduce_op_name(own->like));
    }
    if (bench->kernel)
        add_path(add_definition(config, "kernels", bench->kernel->name),
                 bench->kernel->source ? "source" : "library", bench->kernel->path);
}

static void add_reduction(cJSON *config, const bench_case *bench, const char *strategy) {
    const reduce_problem *problem = &bench->problem;
    add_dtype(config, "acc_dtype", problem->acc_dtype);
    add_dtype(config, "out_dtype", problem->out_dtype);
    add_integers(config, "shape", problem->shape, problem->rank);
    integer_list axes = reduced_axes(problem);
    if (axes.count != problem->rank)
        add_integers(config, "axes", axes.items, axes.count);
    if (problem->strided)
        add_integers(config, "strides", problem->strides, problem->rank);
    add_nonzero(config, "offset", bench->offset);
    if (problem->segmented)
        add_segments(config, bench->segments, problem->segment_count);
    add_nonzero(config, "ddof", problem->ddof);
    add_nonzero(config, "k", problem->k);
    if (problem->reproducible)
        cJSON_AddTrueToObject(config, "reproducible");
    add_data(config, bench->data);
    if (bench->expect)
        add_expect(config, bench);
    if (!bench->cold_cache)
        cJSON_AddStringToObject(config, "cache", "hot");
    cJSON_AddStringToObject(config, "strategy", strategy);
    cJSON *constants = bench->constant_count ? cJSON_AddObjectToObject(config, "constants") : NULL;
    for (size_t i = 0; i < bench->constant_count; i++)
        cJSON_AddItemToObject(constants, bench->constants[i].name,
                              exact_number(bench->constants[i].value));
}

cJSON *case_to_config(const bench_case *bench, const char *backend, const char *strategy) {
    cJSON *config = cJSON_CreateObject();
    if (bench->primitive)
        cJSON_AddStringToObject(config, "primitive", bench->primitive);
    else
        cJSON_AddStringToObject(config, "op", op_list_text(&bench->problem).text);
    add_dtype(config, "dtype", bench->problem.dtype);
    if (bench->primitive)
        add_nonzero(config, "line", bench->line);
    else
        add_reduction(config, bench, strategy);
    add_definitions(config, bench);
    add_nonzero(config, "seed", bench->seed);
    cJSON_AddStringToObject(config, "backend", backend);
    return config;
}
