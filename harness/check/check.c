/* Takes subjects through the data sets. */
#include "check/workbench.h"

#include "support/memory.h"

#include <stdlib.h>

void entrant_fail(entrant who, const char *data_name, const char *format, ...) {
    if (!who.outcome->passed)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vformat(format, arguments);
    va_end(arguments);
    who.outcome->passed = false;
    snprintf(who.outcome->reason, sizeof who.outcome->reason, "on %s: %s", data_name, cause);
    free(cause);
}

void entrant_hear(entrant who, const char *data_name, const judgement *total,
                  const bench_case *bench) {
    if (total->wrong_count == 0)
        return;
    char *description = judgement_describe(total, bench);
    entrant_fail(who, data_name, "%s", description);
    free(description);
}

/* The check's passes over the probes. All but the first take only the primary ones. */
typedef enum pass { FIRST_PASS, AFTER_TIMING, OTHER_OFFSETS } pass;

/* One data set. */
typedef struct trial {
    const probe *design; /* NULL: the case's own data */
    pass when;
    char name[128];
    /* Outputs with the same bits deserve the same judgement, which spares most of them. */
    bool has_precedent;
    uint64_t precedent_hash;
    subject precedent_author;
    judgement precedent;
} trial;

static const judgement *judge_outputs(workbench *work, trial *set, const subject *author,
                                      uint64_t hash) {
    if (set->has_precedent && set->precedent_hash == hash &&
        set->precedent_author.extra_chain == author->extra_chain &&
        set->precedent_author.foreign == author->foreign &&
        set->precedent_author.ordinary_values_only == author->ordinary_values_only)
        return &set->precedent;
    exhibit shown = {&work->answers, author, work->host_outputs,
                     set->design ? set->design->exact : (exactness){0},
                     set->design ? NULL : work->bench->expect};
    set->has_precedent = true;
    set->precedent_hash = hash;
    set->precedent_author = *author;
    set->precedent = judge_all(&shown);
    return &set->precedent;
}

static warp_status run_and_judge(workbench *work, trial *set, entrant who) {
    WARP_TRY(workbench_run(work, who, set->name));
    if (*who.status == WARP_OK)
        entrant_hear(who, set->name,
                     judge_outputs(work, set, who.runner, workbench_output_hash(work)),
                     work->bench);
    return WARP_OK;
}

/* It runs even after a failed probe, since the verdict describes this data. */
static warp_status try_own_data(workbench *work, trial *set, entrant who) {
    verdict *outcome = who.outcome, earlier = *outcome;
    outcome->passed = true;
    WARP_TRY(run_and_judge(work, set, who));
    if (*who.status != WARP_OK)
        return WARP_OK;
    const judgement *total = &set->precedent;
    outcome->output_hash = set->precedent_hash;
    outcome->error = total->worst.size.error;
    outcome->bound = total->worst.size.bound;
    outcome->error_ulps = outcome->error > 0 ? outcome->error / total->worst.size.ulp : 0;
    outcome->nonfinite_outputs = total->nonfinite_count;
    outcome->first_nonfinite_output = total->first_nonfinite;
    outcome->passed &= earlier.passed;
    if (!outcome->passed)
        return WARP_OK;
    WARP_TRY(run_and_judge(work, set, who));
    if (who.runner->repeatable && set->precedent_hash != outcome->output_hash)
        entrant_fail(who, set->name, "a second run gave other bits, though the plan is repeatable");
    return WARP_OK;
}

static bool takes_part(const trial *set, entrant who) {
    if (!set->design)
        return *who.status == WARP_OK;
    return entrant_is_standing(who) && !(set->design->unusual && who.runner->ordinary_values_only);
}

static warp_status try_together(workbench *work, trial *set, entrant_list field, bool *intact) {
    set->has_precedent = false;
    WARP_TRY(workbench_install(work, set->design));
    for (size_t i = 0; i < field.count; i++)
        if (takes_part(set, field.items[i]))
            WARP_TRY((set->design ? run_and_judge : try_own_data)(work, set, field.items[i]));
    if (set->design)
        WARP_TRY(hunt(work, set->design, set->name, field, set->when != FIRST_PASS));
    return workbench_input_is_intact(work, intact);
}

/* The input's checksum is taken once for all. Only if it has changed does each run again, alone and
 * from its earlier verdict, so that the blame falls where it belongs. */
static warp_status try_apart(workbench *work, trial *set, entrant_list field,
                             const verdict *earlier) {
    for (size_t i = 0; i < field.count; i++) {
        entrant who = field.items[i];
        if (*who.status != WARP_OK)
            continue;
        bool intact;
        *who.outcome = earlier[i];
        WARP_TRY(try_together(work, set, (entrant_list){&who, 1}, &intact));
        if (!intact && *who.status == WARP_OK) {
            who.outcome->passed = true;
            entrant_fail(who, set->name, "it changed its input%s, or the memory around it",
                         work->cuts ? " or its offsets" : "");
        }
    }
    return workbench_install(work, set->design);
}

static warp_status try_data_set(workbench *work, const probe *design, pass when,
                                entrant_list field) {
    trial set = {design, when, .name = "the case's data"};
    if (design)
        snprintf(set.name, sizeof set.name, "the %sprobe \"%s\"%s",
                 when == AFTER_TIMING ? "after-timing " : "", design->name,
                 when == OTHER_OFFSETS ? " with other offsets at the same address" : "");
    verdict *earlier = allocate(field.count, sizeof *earlier);
    bool wanted = false, intact = true;
    for (size_t i = 0; i < field.count; i++) {
        earlier[i] = *field.items[i].outcome;
        wanted |= takes_part(&set, field.items[i]);
    }
    warp_status status = wanted ? try_together(work, &set, field, &intact) : WARP_OK;
    if (status == WARP_OK && !intact)
        status = try_apart(work, &set, field, earlier);
    free(earlier);
    return status;
}

static warp_status try_probes(workbench *work, pass when, entrant_list field) {
    probe_list probes = probes_for(work->bench, (int)when);
    warp_status status = WARP_OK;
    for (size_t i = 0; status == WARP_OK && i < probes.count; i++)
        if (when == FIRST_PASS || probes.items[i].primary)
            status = try_data_set(work, &probes.items[i], when, field);
    free(probes.items);
    return status;
}

static warp_status try_before_timing(workbench *work, entrant_list field) {
    WARP_TRY(try_probes(work, FIRST_PASS, field));
    if (work->cuts) {
        workbench_cut(work, true);
        WARP_TRY(try_probes(work, OTHER_OFFSETS, field));
        workbench_cut(work, false);
    }
    return try_data_set(work, NULL, FIRST_PASS, field);
}

static warp_status try_all(workbench *work, bool after_timing, const subject *subjects,
                           size_t count, verdict *verdicts, warp_status *statuses) {
    entrant *entrants = allocate(count, sizeof *entrants);
    for (size_t i = 0; i < count; i++) {
        entrants[i] = (entrant){&subjects[i], &verdicts[i], &statuses[i]};
        if (verdicts[i].passed)
            statuses[i] = WARP_OK;
    }
    entrant_list field = {entrants, count};
    warp_status status =
        after_timing ? try_probes(work, AFTER_TIMING, field) : try_before_timing(work, field);
    free(entrants);
    return status;
}

warp_status check_before_timing(workbench *work, const subject *subjects, size_t count,
                                verdict *verdicts, warp_status *statuses) {
    for (size_t i = 0; i < count; i++)
        verdicts[i] =
            (verdict){.passed = true, .first_nonfinite_input = -1, .first_nonfinite_output = -1};
    WARP_TRY(try_all(work, false, subjects, count, verdicts, statuses));
    bool any_ran = false;
    for (size_t i = 0; i < count; i++)
        any_ran |= statuses[i] == WARP_OK;
    if (!any_ran)
        return WARP_OK;
    uint64_t hash = workbench_input_hash(work);
    nonfinite_survey found = storage_survey(work->bench, work->input.on_host);
    for (size_t i = 0; i < count; i++) {
        verdicts[i].input_hash = hash;
        verdicts[i].nonfinite_inputs = found.count;
        verdicts[i].first_nonfinite_input = found.first;
    }
    return WARP_OK;
}

warp_status check_after_timing(workbench *work, const subject *subjects, size_t count,
                               verdict *verdicts, warp_status *statuses) {
    return try_all(work, true, subjects, count, verdicts, statuses);
}
