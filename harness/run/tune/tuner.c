#include "run/tune/tuner.h"

#include "run/case_size.h"
#include "run/trial.h"
#include "run/tune/search.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One GPU thread on a large input takes seconds for each of the check's many calls. */
enum { HOPELESS_THREAD_ELEMENTS = 1 << 16, HOPELESS_MULTIPLE = 16 };

/* What a candidate's task points to. */
typedef struct variant {
    bench_case bench;
    reduce_constant constants[REDUCE_MAX_CONSTANTS];
    char *label;
} variant;

typedef struct tuner {
    testbed *bed;
    task *untuned;
    size_t compile_threads;
    cJSON *rejected;
    /* The last field measured. */
    task *tasks;
    variant *variants;
    size_t count;
} tuner;

static bool has_warps(const tuner *self) {
    return warp_device_supports(testbed_device(self->bed), WARP_FEATURE_WARPS);
}

static const reduce_plan_info *plan_of(const task *job) {
    return reduce_plan_describe(job->callee.context);
}

static choice choice_of(const reduce_plan_info *plan) {
    choice planned = {.strategy = plan->strategy};
    memcpy(planned.constants, plan->constants, sizeof planned.constants);
    return planned;
}

static void release_field(tuner *self) {
    for (size_t i = 0; i < self->count; i++) {
        task_release(&self->tasks[i]);
        cJSON_Delete(self->tasks[i].row);
        free(self->variants[i].label);
    }
    free(self->tasks);
    free(self->variants);
}

static task make_task(const tuner *self, const choice *asked, variant *room) {
    const task *untuned = self->untuned;
    *room = (variant){.bench = *untuned->bench, .label = text_copy(asked->strategy)};
    room->bench.constants = room->constants;
    for (size_t i = 0; reduce_constant_at(i); i++) {
        const reduce_constant constant = {reduce_constant_at(i)->name, asked->constants[i]};
        if (!constant.value)
            continue;
        room->constants[room->bench.constant_count++] = constant;
        text_append(&room->label, " ", "%s=%" PRId64, constant.name, constant.value);
    }
    return (task){.bench = &room->bench,
                  .strategy = asked->strategy,
                  .candidate = room->label,
                  .place = untuned->place,
                  .shared = untuned->shared,
                  .limit_s = untuned->limit_s,
                  .row = row_create(&room->bench, json_member_text(untuned->row, "backend"),
                                    testbed_device_name(self->bed), asked->strategy)};
}

static double elements_per_thread(const task *job) {
    warp_launch_shape shape = plan_of(job)->launches[0].shape;
    return case_element_count(job->bench) / shape.blocks / shape.threads;
}

/* `auto` promises the same bits on every run, which rules out atomic additions of floats. */
static bool is_eligible(const tuner *self, const task *job) {
    double most =
        fmax(HOPELESS_THREAD_ELEMENTS, HOPELESS_MULTIPLE * elements_per_thread(self->untuned));
    return plan_of(job)->repeatable && (!has_warps(self) || elements_per_thread(job) <= most);
}

static warp_status examine_field(const tuner *self, candidate *field, entrant *entrants) {
    size_t entrant_count = 0;
    WARP_TRY(tasks_plan(self->tasks, self->count, self->bed, self->compile_threads));
    for (size_t i = 0; i < self->count; i++) {
        task *job = &self->tasks[i];
        if (job->status != WARP_OK) {
            WARP_TRY(testbed_conclude_failure(self->bed, job->bench, job->row, job->status,
                                              job->failure));
        } else if (is_eligible(self, job)) {
            field[i].planned = choice_of(plan_of(job));
            entrants[entrant_count++] = task_entrant(job);
        }
    }
    if (entrant_count == 0)
        return WARP_OK;
    task_begin_turn(entrants->context);
    return trial_run(self->bed, self->untuned->bench, entrants, entrant_count);
}

static median_estimate collect(const tuner *self, const task *job) {
    if (json_member(job->row, "reproduce") && job != self->tasks)
        cJSON_AddItemToArray(self->rejected, cJSON_Duplicate(job->row, true));
    const cJSON *time = json_member(job->row, "time_ns");
    return (median_estimate){json_member_number(time, "median"), json_member_number(time, "low"),
                             json_member_number(time, "high")};
}

static warp_status measure(void *context, candidate *field, size_t count) {
    tuner *self = context;
    release_field(self);
    self->count = count;
    self->tasks = allocate(count, sizeof *self->tasks);
    self->variants = allocate(count, sizeof *self->variants);
    for (size_t i = 0; i < count; i++)
        self->tasks[i] = make_task(self, &field[i].asked, &self->variants[i]);
    entrant *entrants = allocate(count, sizeof *entrants);
    warp_status status = examine_field(self, field, entrants);
    free(entrants);
    for (size_t i = 0; i < count; i++)
        field[i].time_ns = collect(self, &self->tasks[i]);
    return status;
}

static warp_status add_entry(cJSON *row, const reduce_plan *plan) {
    reduce_tuning *tuning;
    char *text = NULL;
    WARP_TRY(reduce_tuning_create(&tuning));
    warp_status status = reduce_tuning_record(tuning, plan);
    if (status == WARP_OK)
        status = reduce_tuning_text(tuning, &text);
    if (status == WARP_OK)
        cJSON_AddStringToObject(row, "tuning", text);
    free(text);
    reduce_tuning_destroy(tuning);
    return status;
}

/* The winner's row becomes that of `auto`, as it will be under this tuning. */
static void crown(const task *winner, search_outcome outcome) {
    char *note = NULL;
    if (add_entry(winner->row, winner->callee.context) != WARP_OK)
        text_append(&note, "", "not recorded: %s", warp_error_message());
    else if (outcome.place == 0)
        text_append(&note, "", "kept the planner's choice");
    else
        text_append(&note, "", "%s is %s times as fast as the planner's choice", winner->candidate,
                    format_number(outcome.speedup).text);
    text_append(&note, "; ", "candidates tried: %zu", outcome.tried_count);
    cJSON_AddStringToObject(winner->row, "note", note);
    cJSON_ReplaceItemInObject(winner->row, "strategy", cJSON_CreateString("auto"));
    cJSON_ReplaceItemInObject(winner->row, "constants", cJSON_CreateObject());
    free(note);
}

static warp_status search_case(tuner *self, size_t budget) {
    task *job = self->untuned;
    const search_terms terms = {choice_of(plan_of(job)), has_warps(self), budget, measure, self};
    search_outcome outcome;
    self->rejected = cJSON_CreateArray();
    WARP_TRY(search_run(&terms, &outcome));
    task *last = &self->tasks[outcome.place];
    if (outcome.finished)
        crown(last, outcome);
    else
        cJSON_AddStringToObject(last->row, "note", "not tuned: there is no time to beat");
    cJSON_AddItemToObject(last->row, "rejected", self->rejected);
    cJSON_Delete(job->row);
    job->row = last->row;
    last->row = NULL;
    release_field(self);
    return WARP_OK;
}

static const char *reason_to_skip(const testbed *bed, const bench_case *bench) {
    if (!testbed_is_timed(bed))
        return "an emulator is never timed, so it cannot be tuned";
    if (bench->primitive)
        return "a primitive has nothing to tune";
    return bench->info.output_count == 0 ? "with no outputs there is nothing to tune" : NULL;
}

warp_status tuner_run(testbed *bed, task *job, size_t budget, size_t compile_threads) {
    const char *reason = reason_to_skip(bed, job->bench);
    if (reason) {
        row_conclude(job->row, job->bench, ROW_SKIP, reason);
        return WARP_OK;
    }
    WARP_TRY(tasks_plan(job, 1, bed, 1));
    if (job->status != WARP_OK)
        return testbed_conclude_failure(bed, job->bench, job->row, job->status, job->failure);
    return search_case(&(tuner){.bed = bed, .untuned = job, .compile_threads = compile_threads},
                       budget);
}
