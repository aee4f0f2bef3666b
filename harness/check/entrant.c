/* From a subject's outputs to its verdict and the reason. */
#include "check/workbench.h"

#include "support/memory.h"

#include <stdlib.h>
#include <time.h>

/* How long another thread may take to show that it was still at work. */
static const struct timespec GRACE = {.tv_nsec = 100000000};

const char LEFT_WORK_REASON[] =
    "it left work on another stream or thread: its outputs changed after the call had returned and "
    "the stream that it was given had finished";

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

static bool is_judged_alike(const subject *a, const subject *b) {
    return a->extra_chain == b->extra_chain && a->foreign == b->foreign &&
           a->ordinary_values_only == b->ordinary_values_only;
}

static bool has_rough_bounds(const workbench *work) {
    for (int op = 0; op < work->bench->problem.op_count; op++)
        if (work->customs[op] && custom_oracle_is_rough(work->customs[op]))
            return true;
    return false;
}

warp_status entrant_judge(workbench *work, data_set *set, entrant who) {
    if (set->has_precedent && set->precedent_hash == work->output_hash &&
        is_judged_alike(&set->precedent_author, who.runner))
        return WARP_OK;
    exhibit shown = {.answers = &work->answers,
                     .customs = set->design && set->design->unusual ? NULL : work->customs,
                     .author = who.runner,
                     .outputs = work->host_outputs,
                     .exact = set->exact,
                     .expect = set->expect};
    set->has_precedent = true;
    set->precedent_hash = work->output_hash;
    set->precedent_author = *who.runner;
    set->precedent = judge_all(&shown);
    if (set->precedent.wrong_count && shown.customs && has_rough_bounds(work)) {
        WARP_TRY(workbench_refine_bounds(work));
        set->precedent = judge_all(&shown);
    }
    return WARP_OK;
}

static bool were_right_before(const workbench *work) {
    for (size_t i = 0; i < work->right_hash_count; i++)
        if (work->right_hashes[i] == work->output_hash)
            return true;
    return false;
}

void workbench_note_right_outputs(workbench *work) {
    if (were_right_before(work))
        return;
    work->right_hashes =
        grow(work->right_hashes, work->right_hash_count, sizeof *work->right_hashes);
    work->right_hashes[work->right_hash_count++] = work->output_hash;
}

/* Waiting also keeps late work out of the next subject's outputs. */
static warp_status look_for_left_work(workbench *work, entrant who, const char *data_name) {
    uint64_t hash = work->output_hash;
    if (!warp_device_supports(work->device, WARP_FEATURE_WARPS))
        nanosleep(&GRACE, NULL);
    WARP_TRY(warp_device_wait(work->device));
    WARP_TRY(workbench_fetch(work, who, data_name));
    if (work->output_hash != hash)
        entrant_fail(who, data_name, "%s", LEFT_WORK_REASON);
    return WARP_OK;
}

warp_status entrant_hear(workbench *work, entrant who, const char *data_name,
                         const judgement *total) {
    bool foreign = who.runner->foreign;
    if (total->wrong_count == 0) {
        if (foreign)
            workbench_note_right_outputs(work);
        return WARP_OK;
    }
    if (foreign)
        WARP_TRY(look_for_left_work(work, who, data_name));
    char *description = judgement_describe(total, work->bench);
    const reduce_problem *problem = &work->bench->problem;
    const finding *wrong = &total->first_wrong;
    if (foreign && were_right_before(work)) {
        text_append(&description, "; ",
                    "these outputs were right for an earlier call, so it mishandles or does not "
                    "read the elements that changed, or has remembered them");
    } else if (!foreign && !work->tests_laws && !wrong->against_expect &&
               problem->ops[wrong->op_index] == REDUCE_CUSTOM) {
        const reduce_custom_op *op = problem->custom_ops[wrong->op_index];
        text_append(&description, "; ",
                    "the reference is %1$s itself, run in order, so if other "
                    "strategies fail too, look at %1$s_merge and %1$s_absorb in %2$s",
                    op->name, op->path ? op->path : "its file");
    }
    entrant_fail(who, data_name, "%s", description);
    free(description);
    return WARP_OK;
}
