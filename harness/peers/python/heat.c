#include "peers/python/heat.h"

#include "run/topology.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_COMPILERS = 32 }; /* one that builds a peer may take a gigabyte */

static void add_task(heat *next, contest *match, const char *strategy) {
    next->tasks = grow(next->tasks, next->task_count, sizeof *next->tasks);
    next->tasks[next->task_count++] = (task){.bench = match->bench,
                                             .strategy = strategy,
                                             .shared = next->unheard,
                                             .row = contest_new_row(match, strategy)};
    match->native_count++;
}

static void add_natives(heat *next, contest *match, const bridge_script *script) {
    for (size_t i = 0; i < script->native_count; i++)
        add_task(next, match, script->natives[i]);
    warp_backend backend = warp_device_describe(testbed_device(match->bed))->backend;
    const peer_entry *peer;
    for (size_t i = 0; script->with_modules && (peer = peer_at(i)); i++)
        if (peer->backend == backend && peer_is_built(peer))
            add_task(next, match, peer->name);
}

static void let_script_prepare(const heat *next, const bridge_script *script) {
    cJSON *cases = cJSON_CreateArray();
    for (size_t i = 0; i < next->count; i++)
        cJSON_AddItemToArray(cases, contest_describe(&next->contests[i]));
    char *text = json_print(cases);
    script->prepare(text);
    free(text);
    cJSON_Delete(cases);
}

warp_status heat_open(const bridge_script *script, testbed *bed, const job *jobs, size_t count,
                      heat *next) {
    const char *backend = warp_backend_name(warp_device_describe(testbed_device(bed))->backend);
    *next = (heat){.count = count, .unheard = allocate(1, sizeof(pulse))};
    for (size_t i = 0; i < count; i++) {
        next->cases[i] = *jobs[i].bench;
        next->cases[i].constant_count = 0;
        next->contests[i] = (contest){.bed = bed,
                                      .bench = &next->cases[i],
                                      .backend = backend,
                                      .reported = cJSON_CreateArray()};
        add_natives(next, &next->contests[i], script);
    }
    let_script_prepare(next, script);
    if (next->task_count == 0)
        return WARP_OK;
    for (size_t i = 0; i < count; i++)
        next->contests[i].natives = next->tasks + i * next->contests[i].native_count;
    return tasks_plan(next->tasks, next->task_count, bed,
                      MIN(topology_usable_threads(), MOST_COMPILERS));
}

void heat_close(heat *done) {
    for (size_t i = 0; i < done->task_count; i++) {
        task_release(&done->tasks[i]);
        cJSON_Delete(done->tasks[i].row);
    }
    for (size_t i = 0; i < done->count; i++) {
        cJSON_Delete(done->contests[i].reported);
        free(done->contests[i].reply);
    }
    free(done->tasks);
    free(done->unheard);
}
