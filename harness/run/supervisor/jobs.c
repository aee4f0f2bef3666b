#include "run/supervisor/jobs.h"

#include "support/memory.h"

#include <string.h>

/* A group's plans are all alive at once, so a long sweep of constants is cut into several. */
enum { MAX_GROUP_JOBS = 64 };

static bool share_buffers(const bench_case *a, const bench_case *b) {
    return !a->primitive && a->expect == b->expect && strcmp(a->key, b->key) == 0;
}

/* A group is numbered by its first job. */
static size_t group_for(const job_list *list, const bench_case *bench) {
    if (list->count == 0)
        return 0;
    const job *last = &list->jobs[list->count - 1];
    bool joins = share_buffers(last->bench, bench) && list->count - last->group < MAX_GROUP_JOBS;
    return joins ? last->group : list->count;
}

static void append(job_list *list, job one, const char *strategy) {
    one.strategy = strategy;
    list->jobs = grow(list->jobs, list->count, sizeof *list->jobs);
    list->jobs[list->count++] = one;
}

void jobs_add(job_list *list, const case_list *cases, size_t case_index, bool has_warps) {
    const bench_case *bench = &cases->cases[case_index];
    const job one = {.bench = bench, .case_index = case_index, .group = group_for(list, bench)};
    if (strcmp(bench->strategy, "all") != 0) {
        append(list, one, bench->strategy);
    } else if (bench->primitive) {
        append(list, one, "auto");
    } else {
        const reduce_strategy_info *ours;
        for (size_t i = 0; (ours = reduce_strategy_at(i)); i++)
            if (ours->needs_warps == has_warps)
                append(list, one, ours->name);
    }
}

bool job_is_waiting(const job *one) {
    return !one->running && !one->row;
}
