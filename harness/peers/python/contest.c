/* The calls that Python makes about one case. */
#include "peers/python/bridge.h"

#include "data/segments.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Raw, so that Python reads every digit, and as an int. */
static cJSON *integer(int64_t value) {
    char text[sizeof "-9223372036854775808"];
    snprintf(text, sizeof text, "%lld", (long long)value);
    return cJSON_CreateRaw(text);
}

static void add_integers(cJSON *object, const char *name, const int64_t *items, int count) {
    cJSON *list = cJSON_AddArrayToObject(object, name);
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(list, integer(items[i]));
}

static void add_results(cJSON *json, const bench_case *bench) {
    const reduce_problem *problem = &bench->problem;
    cJSON *results = cJSON_AddObjectToObject(json, "results");
    bool custom = false;
    for (int i = 0; i < problem->op_count; i++) {
        if (problem->ops[i] == REDUCE_CUSTOM)
            custom = true;
        else
            cJSON_AddStringToObject(results, reduce_op_name(problem->ops[i]),
                                    warp_dtype_name(bench->info.result_dtypes[i]));
    }
    cJSON_AddBoolToObject(json, "has_custom_op", custom);
}

cJSON *contest_describe(const contest *match) {
    const reduce_problem *problem = &match->bench->problem;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "backend", match->backend);
    cJSON_AddNumberToObject(json, "threads",
                            warp_device_describe(testbed_device(match->bed))->processors);
    cJSON_AddItemToObject(json, "stream", integer((intptr_t)testbed_stream(match->bed)));
    cJSON_AddStringToObject(json, "dtype", warp_dtype_name(problem->dtype));
    add_results(json, match->bench);
    cJSON_AddBoolToObject(json, "reproducible", problem->reproducible);
    cJSON_AddBoolToObject(json, "overrides_types",
                          problem->acc_dtype != WARP_DTYPE_DEFAULT ||
                              problem->out_dtype != WARP_DTYPE_DEFAULT);
    cJSON_AddItemToObject(json, "axis_bits", integer(problem->axes));
    add_integers(json, "shape", problem->shape, problem->rank);
    add_integers(json, "strides", problem->strides, problem->rank);
    cJSON_AddItemToObject(json, "ddof", integer(problem->ddof));
    cJSON_AddItemToObject(json, "k", integer(problem->k));
    cJSON_AddItemToObject(json, "segments",
                          problem->segmented ? integer(problem->segment_count)
                                             : cJSON_CreateNull());
    return json;
}

cJSON *contest_new_row(const contest *match, const char *strategy) {
    cJSON *row =
        row_create(match->bench, match->backend, testbed_device_name(match->bed), strategy);
    if (strcmp(strategy, "auto") != 0)
        cJSON_AddTrueToObject(row, "peer");
    return row;
}

static warp_status check_segments(void *context, const void *input, const int64_t *offsets,
                                  void *const *outputs, warp_stream stream) {
    const python_entrant *given = context;
    given->take_offsets(offsets);
    return given->checked(NULL, input, outputs, stream);
}

static entrant enter_python(const contest *match, const python_entrant *given) {
    entrant who = {.callee = {.execute = given->checked,
                              .context = (void *)given,
                              /* These libraries document no order of summation. */
                              .extra_chain = match->bench->info.reduced_count,
                              .ordinary_values_only = true},
                   .execute_segments = check_segments,
                   .timed_execute = given->timed,
                   .row = contest_new_row(match, given->strategy)};
    cJSON_AddStringToObject(who.row, "plan", given->plan);
    return who;
}

/* A native may enter several trials, so each gets a copy of its row. */
static warp_status run_trial(const contest *match, const python_entrant *given, size_t count,
                             entrant *all, cJSON *rows) {
    for (size_t i = 0; i < count; i++) {
        all[i] = enter_python(match, &given[i]);
        cJSON_AddItemToArray(rows, all[i].row);
    }
    for (task *job = match->natives; job < match->natives + match->native_count; job++) {
        cJSON *row = cJSON_Duplicate(job->row, true);
        cJSON_AddItemToArray(rows, row);
        if (job->status == WARP_OK) {
            all[count] = task_entrant(job);
            all[count++].row = row;
        } else {
            WARP_TRY(
                testbed_conclude_failure(match->bed, match->bench, row, job->status, job->failure));
        }
    }
    return count ? trial_run(match->bed, match->bench, all, count) : WARP_OK;
}

const char *bridge_trial(contest *match, const python_entrant *entrants, size_t count) {
    entrant *all = allocate(count + match->native_count + 1, sizeof *all);
    cJSON *rows = cJSON_CreateArray();
    free(match->reply);
    match->reply =
        run_trial(match, entrants, count, all, rows) == WARP_OK ? json_print(rows) : NULL;
    cJSON_Delete(rows);
    free(all);
    return match->reply;
}

void bridge_offsets(const contest *match, int64_t *offsets) {
    segments_write(match->bench, offsets);
}

void bridge_report(contest *match, const char *row_json) {
    cJSON_AddItemToArray(match->reported, cJSON_Parse(row_json));
}

void bridge_report_absent(contest *match, const char *strategy, bool failed, const char *reason) {
    cJSON *row = contest_new_row(match, strategy);
    row_conclude(row, match->bench, failed ? ROW_ERROR : ROW_SKIP, reason);
    cJSON_AddItemToArray(match->reported, row);
}

warp_status bridge_fail(const char *message) {
    return warp_fail(WARP_SYSTEM_ERROR, "%s", message);
}
