/* Turns one point of an entry's sweeps into a problem, its storage and its data. */
#include "config/entry.h"
#include "config/key.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const data_source UNIFORM_DATA = {.spec = {.kind = DATA_UNIFORM}, .label = "uniform"};

bool is_ignored(const choice *chosen, config_key key) {
    if (chosen->of[KEY_PRIMITIVE])
        return key == KEY_REPRODUCIBLE;
    const op_list *ops = chosen->of[KEY_OP]->ops;
    if (key == KEY_DDOF)
        return !ops_include(ops, REDUCE_VAR) && !ops_include(ops, REDUCE_STD);
    return key == KEY_K && !ops_include(ops, REDUCE_TOPK) && !ops_include(ops, REDUCE_ARGTOPK);
}

/* For messages: the key's value, or the whole case where the key is not given. */
static const cJSON *place_of(const choice *chosen, config_key key) {
    return chosen->of[key] ? chosen->of[key]->source : chosen->object;
}

static warp_dtype dtype_or(const setting *given, warp_dtype otherwise) {
    return given ? given->dtype : otherwise;
}

static warp_status set_k(const reader *config, const choice *chosen, reduce_problem *problem) {
    const setting *k = chosen->of[KEY_K];
    if (!k)
        return refuse(config, chosen->object, "needs \"k\": how many of the largest to find");
    if (k->integer < 1 || k->integer > REDUCE_MAX_K)
        return refuse(config, k->source, "%" PRId64 " is out of range: it must be from 1 to %d",
                      k->integer, REDUCE_MAX_K);
    problem->k = k->integer;
    return WARP_OK;
}

static warp_status set_arithmetic(const reader *config, const choice *chosen,
                                  reduce_problem *problem) {
    const op_list *ops = chosen->of[KEY_OP]->ops;
    problem->op_count = ops->count;
    for (int i = 0; i < ops->count; i++) {
        bool custom = ops->items[i] >= REDUCE_OP_END;
        problem->ops[i] = custom ? REDUCE_CUSTOM : (reduce_op)ops->items[i];
        problem->custom_ops[i] = custom ? &config->ops[ops->items[i] - REDUCE_OP_END] : NULL;
    }
    problem->reproducible =
        chosen->of[KEY_REPRODUCIBLE] && chosen->of[KEY_REPRODUCIBLE]->reproducible;
    problem->acc_dtype = dtype_or(chosen->of[KEY_ACC_DTYPE], WARP_DTYPE_DEFAULT);
    problem->out_dtype = dtype_or(chosen->of[KEY_OUT_DTYPE], WARP_DTYPE_DEFAULT);
    if (chosen->of[KEY_DDOF] && !is_ignored(chosen, KEY_DDOF))
        problem->ddof = chosen->of[KEY_DDOF]->integer;
    return is_ignored(chosen, KEY_K) ? WARP_OK : set_k(config, chosen, problem);
}

static warp_status open_file(reader *config, const choice *chosen, bench_case *bench) {
    data_spec *spec = keep(config, allocate(1, sizeof *spec));
    *spec = *bench->data;
    bench->data = spec;
    warp_dtype wanted = dtype_or(chosen->of[KEY_DTYPE], WARP_DTYPE_DEFAULT);
    WARP_TRY(locate(config, place_of(chosen, KEY_DATA),
                    npy_read_header(spec->path, wanted, &spec->file)));
    bench->problem.dtype = dtype_or(chosen->of[KEY_DTYPE], spec->file.dtype);
    return WARP_OK;
}

static warp_status set_shape(const reader *config, const choice *chosen, bench_case *bench) {
    const setting *shape = chosen->of[KEY_SHAPE];
    if (!shape && bench->data->kind != DATA_FILE)
        return refuse(config, chosen->object, "needs \"shape\", or a file that gives one");
    bench->problem.rank = shape ? shape->integers->count : bench->data->file.rank;
    memcpy(bench->problem.shape, shape ? shape->integers->items : bench->data->file.shape,
           sizeof bench->problem.shape);
    return WARP_OK;
}

static warp_status set_axes(const reader *config, const setting *axes, reduce_problem *problem) {
    problem->axes = axes ? 0 : REDUCE_AXIS(problem->rank) - 1;
    for (int i = 0; axes && i < axes->integers->count; i++) {
        int64_t written = axes->integers->items[i];
        int64_t axis = written < 0 ? written + problem->rank : written;
        if (axis < 0 || axis >= problem->rank)
            return refuse(config, axes->source,
                          "axis %" PRId64 " is out of range for a shape of rank %d", written,
                          problem->rank);
        if (problem->axes & REDUCE_AXIS(axis))
            return refuse(config, axes->source, "axis %" PRId64 " is repeated", axis);
        problem->axes |= REDUCE_AXIS(axis);
    }
    return WARP_OK;
}

/* For a shape whose product is known not to overflow. */
static warp_status set_strides(const reader *config, const choice *chosen, bench_case *bench) {
    reduce_problem *problem = &bench->problem;
    const setting *strides = chosen->of[KEY_STRIDES];
    if (strides && strides->integers->count != problem->rank)
        return refuse(config, strides->source, "has %d strides for a shape of rank %d",
                      strides->integers->count, problem->rank);
    const int64_t *given = NULL;
    if (strides)
        given = strides->integers->items;
    else if (!chosen->of[KEY_SHAPE])
        given = bench->data->file.strides;
    int64_t row_major = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        problem->strides[axis] = given ? given[axis] : row_major;
        problem->strided |= problem->strides[axis] != row_major;
        row_major *= problem->shape[axis];
    }
    return locate(config, place_of(chosen, KEY_STRIDES),
                  reduce_problem_describe(problem, &bench->info));
}

/* The storage ends with the highest element read, or with padding behind it that `set` names. */
static int64_t count_storage(const bench_case *bench) {
    int64_t count = bench->offset + bench->info.highest_offset + 1;
    if (!bench->problem.strided || !bench->data->patch_count)
        return count;
    int64_t last_set = bench->data->patches[bench->data->patch_count - 1].index;
    for (int axis = 0; axis < bench->problem.rank; axis++)
        if (last_set >= count && bench->problem.shape[axis] > 1 &&
            last_set - count < llabs(bench->problem.strides[axis]) && count > bench->offset)
            return last_set + 1;
    return count;
}

static warp_status set_layout(reader *config, const choice *chosen, bench_case *bench) {
    WARP_TRY(set_shape(config, chosen, bench));
    WARP_TRY(set_axes(config, chosen->of[KEY_AXES], &bench->problem));
    if (chosen->of[KEY_SEGMENTS])
        WARP_TRY(set_segments(config, chosen->of[KEY_SEGMENTS], bench));
    WARP_TRY(locate(config, place_of(chosen, KEY_SHAPE),
                    reduce_problem_describe(&bench->problem, &bench->info)));
    WARP_TRY(set_strides(config, chosen, bench));
    bench->offset = chosen->of[KEY_OFFSET] ? chosen->of[KEY_OFFSET]->integer : 0;
    if (bench->offset + bench->info.lowest_offset < 0)
        return refuse(config, place_of(chosen, KEY_STRIDES),
                      "the strides leave the storage, reaching index %" PRId64
                      "; \"offset\" must be at least %" PRId64,
                      bench->offset + bench->info.lowest_offset, -bench->info.lowest_offset);
    bench->storage_count = count_storage(bench);
    return WARP_OK;
}

static warp_status set_expectation(reader *config, const choice *chosen, bench_case *bench) {
    const known_answers *known = chosen->of[KEY_EXPECT]->expect;
    if (!known->keyed && bench->problem.op_count > 1)
        return refuse(config, known->sets->source,
                      "with several ops it must be an object keyed by op, such as {\"%s\": [1]}",
                      reduce_problem_op_name(&bench->problem, 0));
    expectation *expect = keep(config, allocate(1, sizeof *expect));
    for (int i = 0; i < bench->problem.op_count; i++) {
        const answer_set *set = answers_of(known, chosen->of[KEY_OP]->ops->items[i]);
        if (!set)
            continue;
        if (!set->answers.count && bench->info.output_count)
            return refuse(config, set->source, "has no answers, so it would check nothing");
        expect->answers[i] = set->answers;
        if (set->answers.count)
            bench->expect = expect;
    }
    return WARP_OK;
}

static warp_status set_reduction(reader *config, const choice *chosen, bench_case *bench) {
    WARP_TRY(set_arithmetic(config, chosen, &bench->problem));
    if (bench->data->kind == DATA_FILE)
        WARP_TRY(open_file(config, chosen, bench));
    WARP_TRY(set_layout(config, chosen, bench));
    if (chosen->of[KEY_EXPECT])
        WARP_TRY(set_expectation(config, chosen, bench));
    return locate(config, chosen->object, data_spec_check(bench));
}

warp_status case_build(reader *config, const choice *chosen, bench_case *bench) {
    const setting *const *of = chosen->of;
    const data_source *data = of[KEY_DATA] ? of[KEY_DATA]->data : &UNIFORM_DATA;
    *bench = (bench_case){
        .name = of[KEY_NAME] ? of[KEY_NAME]->text : "",
        .primitive = of[KEY_PRIMITIVE] ? of[KEY_PRIMITIVE]->text : NULL,
        .line = of[KEY_LINE] ? (int)of[KEY_LINE]->integer : 1,
        .problem.dtype = dtype_or(of[KEY_DTYPE], WARP_F32),
        .data = &data->spec,
        .seed = of[KEY_SEED] ? of[KEY_SEED]->seed : 0,
        .cold_cache = of[KEY_CACHE] ? of[KEY_CACHE]->cold_cache : true,
    };
    if (!bench->primitive)
        WARP_TRY(set_reduction(config, chosen, bench));
    const char *rows_label = of[KEY_SEGMENTS] ? of[KEY_SEGMENTS]->rows->label : NULL;
    bench->key = keep(config, case_key(bench, data->label, rows_label));
    return WARP_OK;
}
