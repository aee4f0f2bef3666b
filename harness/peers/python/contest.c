/* The calls that Python makes about one case. */
#include "peers/python/bridge.h"
#include "run/trial.h"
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

char *contest_describe(const contest *match) {
    const reduce_problem *problem = &match->bench->problem;
    const reduce_problem_info *info = &match->bench->info;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "backend", match->backend);
    cJSON_AddNumberToObject(json, "threads",
                            warp_device_describe(testbed_device(match->bed))->processors);
    cJSON_AddItemToObject(json, "stream", integer((intptr_t)testbed_stream(match->bed)));
    cJSON_AddStringToObject(json, "dtype", warp_dtype_name(problem->dtype));
    cJSON *results = cJSON_AddObjectToObject(json, "results");
    for (int i = 0; i < problem->op_count; i++)
        cJSON_AddStringToObject(results, reduce_op_name(problem->ops[i]),
                                warp_dtype_name(info->result_dtypes[i]));
    cJSON_AddBoolToObject(json, "overrides_types",
                          problem->acc_dtype != WARP_DTYPE_DEFAULT ||
                              problem->out_dtype != WARP_DTYPE_DEFAULT);
    cJSON_AddItemToObject(json, "axis_bits", integer(problem->axes));
    add_integers(json, "shape", problem->shape, problem->rank);
    add_integers(json, "strides", problem->strides, problem->rank);
    cJSON_AddItemToObject(json, "ddof", integer(problem->ddof));
    char *text = json_print(json);
    cJSON_Delete(json);
    return text;
}

static cJSON *new_row(const contest *match, const char *strategy) {
    cJSON *row =
        row_create(match->bench, match->backend, testbed_device_name(match->bed), strategy);
    if (strcmp(strategy, "auto") != 0)
        cJSON_AddTrueToObject(row, "peer");
    return row;
}

static entrant enter_python(const contest *match, const python_entrant *given) {
    entrant who = {.callee = {.execute = given->checked,
                              /* These libraries document no order of summation. */
                              .extra_chain = match->bench->info.reduced_count,
                              .ordinary_values_only = true},
                   .timed_execute = given->timed,
                   .row = new_row(match, given->strategy)};
    cJSON_AddStringToObject(who.row, "plan", given->plan);
    return who;
}

static warp_status execute_ours(void *plan, const void *input, void *const *outputs,
                                warp_stream stream) {
    return reduce_execute(plan, input, outputs, stream);
}

/* Leaves `*plan` NULL, and the row concluded, if there is none to be had. */
static warp_status enter_ours(const contest *match, reduce_plan **plan, entrant *who) {
    *who = (entrant){.row = new_row(match, "auto")};
    warp_status status =
        reduce_plan_create(testbed_device(match->bed), &match->bench->problem, NULL, plan);
    if (status != WARP_OK) {
        *plan = NULL;
        return testbed_conclude_failure(match->bed, match->bench, who->row, status,
                                        warp_error_message());
    }
    const reduce_plan_info *info = reduce_plan_describe(*plan);
    who->callee = (subject){.execute = execute_ours,
                            .context = *plan,
                            .repeatable = info->repeatable,
                            .extra_chain = info->extra_chain};
    cJSON_AddStringToObject(who->row, "plan", info->description);
    cJSON_AddStringToObject(who->row, "chosen_strategy", info->strategy);
    return WARP_OK;
}

const char *bridge_trial(contest *match, const python_entrant *entrants, size_t count,
                         bool with_auto) {
    entrant *all = allocate(count + 1, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = enter_python(match, &entrants[i]);
    reduce_plan *plan = NULL;
    warp_status status = with_auto ? enter_ours(match, &plan, &all[count]) : WARP_OK;
    if (status == WARP_OK && (count || plan))
        status = trial_run(match->bed, match->bench, all, count + (plan != NULL));
    reduce_plan_destroy(plan);
    cJSON *rows = cJSON_CreateArray();
    for (size_t i = 0; i < count + with_auto; i++)
        cJSON_AddItemToArray(rows, all[i].row);
    free(all);
    free(match->reply);
    match->reply = status == WARP_OK ? json_print(rows) : NULL;
    cJSON_Delete(rows);
    return match->reply;
}

void bridge_report(contest *match, const char *row_json) {
    cJSON_AddItemToArray(match->reported, cJSON_Parse(row_json));
}

void bridge_report_absent(contest *match, const char *strategy, bool failed, const char *reason) {
    cJSON *row = new_row(match, strategy);
    row_conclude(row, match->bench, failed ? ROW_ERROR : ROW_SKIP, reason);
    cJSON_AddItemToArray(match->reported, row);
}

warp_status bridge_fail(const char *message) {
    return warp_fail(WARP_SYSTEM_ERROR, "%s", message);
}
