/* How a tuning's entries name devices and problems: recording them, and finding them again. */
#include "tuning.h"

#include "ops.h"
#include "plan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* The most ops and axes fill less than three quarters of it. */
typedef struct phrase {
    char text[TUNING_LINE_BYTES];
} phrase;

__attribute__((format(printf, 2, 3))) static void say(phrase *words, const char *format, ...) {
    size_t used = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + used, sizeof words->text - used, format, arguments);
    va_end(arguments);
}

const char *reduce_version(void) {
    return REDUCE_VERSION;
}

/* A compile target stands for every device of its architecture, so it gets only the beginning. */
static phrase name_device(const warp_device *device) {
    const warp_device_info *info = warp_device_describe(device);
    phrase name = {0};
    int architecture_bytes = (int)strcspn(info->target, ":"); /* of "gfx90a:sramecc+:xnack-" */
    say(&name, "%s %.*s ", warp_backend_name(info->backend), architecture_bytes, info->target);
    if (!warp_device_supports(device, WARP_FEATURE_LAUNCH))
        return name;
    say(&name, "x%u %s", info->processors, info->name);
    for (char *letter = name.text; *letter; letter++)
        if (*letter == '|' || (unsigned char)*letter < ' ')
            *letter = ' ';
    tuning_tidy(name.text);
    return name;
}

static bool serves(const tuning_entry *entry, const warp_device *device, const phrase *name) {
    size_t bytes = strlen(name->text) + warp_device_supports(device, WARP_FEATURE_LAUNCH);
    return strncmp(entry->device, name->text, bytes) == 0 &&
           strcmp(entry->version, reduce_version()) == 0;
}

/* A user's op is another op once its text changes. */
static void say_op(phrase *words, const reduce_problem *problem, int index) {
    op_family family = op_traits_at(problem, index)->family;
    say(words, " %s", reduce_problem_op_name(problem, index));
    if (problem->ops[index] == REDUCE_CUSTOM) {
        const char *source = problem->custom_ops[index]->source;
        say(words, "#%016" PRIx64, (uint64_t)XXH3_64bits(source, strlen(source)));
    }
    say(words, ":%s:%s", warp_dtype_name(op_accumulator(family, problem)),
        warp_dtype_name(op_result_dtype(family, problem)));
}

static void say_ops(phrase *words, const reduce_problem *problem) {
    for (reduce_op op = 0; op <= REDUCE_CUSTOM; op++)
        for (int i = 0; i < problem->op_count; i++)
            if (problem->ops[i] == op)
                say_op(words, problem, i);
}

static void say_axes(phrase *words, const axis_list *axes, bool kept) {
    for (const axis *one = axes->at; one < axes->at + axes->rank; one++) {
        say(words, " %s%" PRId64 ":%" PRId64, one->varies ? "~" : "", one->length, one->stride);
        if (kept)
            say(words, ":%" PRId64, one->output_stride);
    }
}

void tuning_name_problem(const job *work, char text[TUNING_LINE_BYTES]) {
    phrase name = {0};
    say(&name, "%s", warp_dtype_name(work->problem.dtype));
    say_ops(&name, &work->problem);
    say(&name, " keep");
    say_axes(&name, &work->shape.kept, true);
    say(&name, " reduce");
    say_axes(&name, &work->shape.reduced, false);
    if (work->demands & DEMAND_SELECTION)
        say(&name, " k=%" PRId64, work->problem.k);
    if (work->problem.segmented)
        say(&name, " segments=%" PRId64, work->problem.segment_count);
    if (work->problem.reproducible)
        say(&name, " reproducible");
    memcpy(text, name.text, sizeof name.text);
}

static bool leaves_all_to_planner(const reduce_options *options) {
    return (!options->strategy || strcmp(options->strategy, "auto") == 0) &&
           options->constant_count == 0;
}

bool tuning_find(warp_device *device, const reduce_problem *problem, const reduce_options *asked,
                 reduce_options *tuned) {
    reduce_problem_info sizes;
    job work;
    if (!asked->tuning || !leaves_all_to_planner(asked) ||
        reduce_problem_describe(problem, &sizes) != WARP_OK || sizes.output_count == 0 ||
        job_prepare(device, problem, asked, &work) != WARP_OK)
        return false;
    const phrase device_name = name_device(device);
    char problem_name[TUNING_LINE_BYTES];
    tuning_name_problem(&work, problem_name);
    for (size_t i = asked->tuning->count; i > 0; i--) {
        const tuning_entry *entry = &asked->tuning->entries[i - 1];
        if (strcmp(entry->problem, problem_name) == 0 && serves(entry, device, &device_name)) {
            *tuned = tuning_entry_options(entry);
            tuned->variable_leading = asked->variable_leading;
            return !leaves_all_to_planner(tuned);
        }
    }
    return false;
}

bool reduce_tuning_covers(const reduce_tuning *tuning, const warp_device *device) {
    if (!tuning || !device)
        return false;
    const phrase name = name_device(device);
    for (size_t i = 0; i < tuning->count; i++)
        if (serves(&tuning->entries[i], device, &name))
            return true;
    return false;
}

/* Only what was asked for is kept: asking for a constant can change the planner's other choices,
 * even where the value is its own. */
warp_status reduce_tuning_record(reduce_tuning *tuning, const reduce_plan *plan) {
    if (!tuning || !plan)
        return warp_fail(WARP_INVALID_ARGUMENT, "tuning and plan must not be NULL");
    if (plan->info.launch_count == 0 || !warp_device_supports(plan->device, WARP_FEATURE_LAUNCH))
        return warp_fail(WARP_INVALID_ARGUMENT, "a plan that launches nothing cannot be recorded");
    if (!plan->info.repeatable)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%s adds floats in no fixed order, so auto may not use it",
                         plan->info.strategy);
    phrase line = {0};
    say(&line, "%s | %s | %s | %s", reduce_version(), name_device(plan->device).text,
        plan->tuning_name, plan->strategy_named ? plan->info.strategy : "auto");
#define SAY_ASKED(name, lowest, highest, power_of_two, summary) \
    if (plan->work.asked.name)                                  \
        say(&line, " " #name "=%" PRId64, plan->work.asked.name);
    CONSTANTS(SAY_ASKED)
#undef SAY_ASKED
    return tuning_add_line(tuning, line.text);
}
