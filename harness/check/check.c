/* Takes subjects through the data sets. */
#include "check/workbench.h"

#include "support/memory.h"

#include <stdlib.h>

/* The check's passes over the probes. All but the first take only the primary ones. */
typedef enum pass { FIRST_PASS, AFTER_TIMING, OTHER_OFFSETS } pass;

static warp_status run_and_judge(workbench *work, data_set *set, entrant who) {
    WARP_TRY(workbench_run(work, who, set->name));
    if (*who.status != WARP_OK)
        return WARP_OK;
    WARP_TRY(entrant_judge(work, set, who));
    return entrant_hear(work, who, set->name, &set->precedent);
}

static warp_status try_probe(workbench *work, data_set *set, entrant who) {
    WARP_TRY(run_and_judge(work, set, who));
    bool has_streams = warp_device_supports(work->device, WARP_FEATURE_WARPS);
    if (who.runner->foreign && has_streams && set->design->primary && entrant_is_standing(who))
        return try_stream_order(work, set, who);
    return WARP_OK;
}

/* It runs even after a failed probe, since the verdict describes this data. */
static warp_status try_own_data(workbench *work, data_set *set, entrant who) {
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
    /* These earlier reasons say more than a wrong answer does. */
    if (!earlier.passed && (who.runner->foreign || work->broken_law))
        memcpy(outcome->reason, earlier.reason, sizeof outcome->reason);
    if (!outcome->passed)
        return WARP_OK;
    WARP_TRY(run_and_judge(work, set, who));
    if (who.runner->repeatable && set->precedent_hash != outcome->output_hash)
        entrant_fail(who, set->name, "a second run gave other bits, though the plan is repeatable");
    return WARP_OK;
}

static bool takes_part(const data_set *set, entrant who) {
    if (!set->design)
        return *who.status == WARP_OK;
    return entrant_is_standing(who) && !(set->design->unusual && who.runner->ordinary_values_only);
}

static warp_status try_together(workbench *work, data_set *set, pass when, entrant_list field,
                                bool *intact) {
    set->has_precedent = false;
    WARP_TRY(workbench_install(work, set->design));
    for (size_t i = 0; i < field.count; i++)
        if (takes_part(set, field.items[i]))
            WARP_TRY((set->design ? try_probe : try_own_data)(work, set, field.items[i]));
    if (set->design)
        WARP_TRY(hunt(work, set->design, set->name, field, when != FIRST_PASS));
    if (set->design && set->design->primary && when == FIRST_PASS)
        WARP_TRY(try_nudges(work, set, field));
    return workbench_input_is_intact(work, intact);
}

/* The input's checksum is taken once for all. Only if it has changed does each run again, alone and
 * from its earlier verdict, so that the blame falls where it belongs. */
static warp_status try_apart(workbench *work, data_set *set, pass when, entrant_list field,
                             const verdict *earlier) {
    for (size_t i = 0; i < field.count; i++) {
        entrant who = field.items[i];
        if (*who.status != WARP_OK)
            continue;
        bool intact;
        *who.outcome = earlier[i];
        WARP_TRY(try_together(work, set, when, (entrant_list){&who, 1}, &intact));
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
    data_set set = {design, design ? design->exact : (exactness){0},
                    design ? NULL : work->bench->expect, .name = "the case's data"};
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
    warp_status status = wanted ? try_together(work, &set, when, field, &intact) : WARP_OK;
    if (status == WARP_OK && !intact)
        status = try_apart(work, &set, when, field, earlier);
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

static warp_status try_laws(workbench *work, entrant_list field) {
    for (int op = 0; !work->tests_laws && op < work->bench->problem.op_count; op++)
        if (work->customs[op] && !work->broken_law)
            WARP_TRY(laws_check(work, op));
    for (size_t i = 0; work->broken_law && i < field.count; i++) {
        verdict *outcome = field.items[i].outcome;
        outcome->passed = false;
        snprintf(outcome->reason, sizeof outcome->reason, "%s", work->broken_law);
    }
    return WARP_OK;
}

static warp_status try_before_timing(workbench *work, entrant_list field) {
    WARP_TRY(try_laws(work, field));
    WARP_TRY(try_probes(work, FIRST_PASS, field));
    if (work->cuts) {
        workbench_cut(work, true);
        WARP_TRY(try_probes(work, OTHER_OFFSETS, field));
        workbench_cut(work, false);
    }
    return try_data_set(work, NULL, FIRST_PASS, field);
}

/* The case's own data is still in place, and timing has shown it to every subject many times. */
static warp_status try_after_timing(workbench *work, entrant_list field) {
    WARP_TRY(try_nudges(work, &(data_set){.name = "the case's data after timing"}, field));
    return try_probes(work, AFTER_TIMING, field);
}

static warp_status try_all(workbench *work,
                           warp_status (*stage)(workbench *work, entrant_list field),
                           const subject *subjects, size_t count, verdict *verdicts,
                           warp_status *statuses) {
    entrant *entrants = allocate(count, sizeof *entrants);
    for (size_t i = 0; i < count; i++) {
        entrants[i] = (entrant){&subjects[i], &verdicts[i], &statuses[i]};
        if (verdicts[i].passed)
            statuses[i] = WARP_OK;
    }
    warp_status status = stage(work, (entrant_list){entrants, count});
    free(entrants);
    return status;
}

warp_status check_before_timing(workbench *work, const subject *subjects, size_t count,
                                verdict *verdicts, warp_status *statuses) {
    for (size_t i = 0; i < count; i++)
        verdicts[i] =
            (verdict){.passed = true, .first_nonfinite_input = -1, .first_nonfinite_output = -1};
    WARP_TRY(try_all(work, try_before_timing, subjects, count, verdicts, statuses));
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
    return try_all(work, try_after_timing, subjects, count, verdicts, statuses);
}
