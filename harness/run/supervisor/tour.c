#include "run/supervisor/tour.h"

#include "run/supervisor/census.h"
#include "run/supervisor/interrupt.h"
#include "run/supervisor/site.h"
#include "run/topology.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

bool tour_repeats_cases(const run *whole) {
    return whole->team->mpi ? whole->options->every_rank : options_sweep_devices(whole->options);
}

static job_list gather_jobs(const run *whole, const char *backend, bool auto_too, bool has_warps) {
    const agenda *plan = whole->plan;
    job_list list = {0};
    for (size_t i = 0; i < plan->chosen_count; i++) {
        const char *named = plan->cases->cases[plan->chosen[i]].backend;
        if (run_gives_to(whole, i, whole->team->place.rank) &&
            (strcmp(named, backend) == 0 || (auto_too && strcmp(named, "auto") == 0)))
            jobs_add(&list, plan->cases, plan->chosen[i], has_warps);
    }
    return list;
}

/* What tells this device from the run's others; see site.marks. */
static void mark(const run *whole, site *where) {
    const rank_place *place = &whole->team->place;
    int gpu = where->seat.gpu;
    char *within = NULL;
    where->marks = cJSON_CreateObject();
    if (whole->team->mpi) {
        char host[HOST_NAME_MAX + 1] = "";
        gethostname(host, HOST_NAME_MAX);
        cJSON_AddNumberToObject(where->marks, "rank", place->rank);
        cJSON_AddStringToObject(where->marks, "host", host);
        text_append(&within, "", "rank %d on %s", place->rank, host);
        where->seat.node_cpus = place->node_cpus;
    }
    if (gpu != ANY_GPU) {
        cJSON_AddNumberToObject(where->marks, "device_index", gpu);
        text_append(&within, ", ", "device %d", gpu);
    }
    if (within && tour_repeats_cases(whole)) {
        cJSON_AddStringToObject(where->marks, "replica", within);
        snprintf(where->seat.file_tag, sizeof where->seat.file_tag, "-%s%d",
                 whole->team->mpi ? "rank" : "device", whole->team->mpi ? place->rank : gpu);
    }
    where->label = within ? text_format("%s (%s)", where->name, within) : text_copy(where->name);
    free(within);
}

/* Frees the jobs. False if the site is absent. */
static bool visit(run *whole, site where, job_list list) {
    mark(whole, &where);
    bool is_present = site_run(whole, &where, list);
    cJSON_Delete(where.marks);
    free(where.label);
    return is_present;
}

static site site_of(const run *whole, warp_backend backend, int gpu) {
    return (site){.name = warp_backend_name(backend),
                  .stage = (int)backend,
                  .is_gpu = backend_is_gpu(backend),
                  .demanded = whole->options->overrides.backend != NULL,
                  .seat.gpu = gpu};
}

static bool visit_gpu(run *whole, warp_backend backend, int gpu, int gpu_count) {
    const char *name = warp_backend_name(backend);
    if (gpu_count == 0 || gpu < gpu_count)
        return visit(whole, site_of(whole, backend, gpu), gather_jobs(whole, name, true, true));
    terminal_message("--device %d: %s has only %d, numbered from 0", gpu, name, gpu_count);
    run_note(whole, EXIT_COULD_NOT_RUN);
    return true;
}

/* A lone process takes the chosen GPUs one after another; a host's ranks take one each. False if
 * the backend is absent. */
static bool visit_gpus(run *whole, warp_backend backend) {
    const device_choice *choice = &whole->options->devices;
    job_list list = gather_jobs(whole, warp_backend_name(backend), true, true);
    if (list.count == 0 || (!whole->team->mpi && !choice->all && choice->count == 0))
        return visit(whole, site_of(whole, backend, ANY_GPU), list) && list.count > 0;
    free(list.jobs);
    int gpu_count = census_take(backend, whole->team);
    int chosen_count = choice->count > 0 ? choice->count : MAX(gpu_count, 1);
    int first = whole->team->place.node_rank % chosen_count;
    int end = whole->team->mpi || gpu_count == 0 ? first + 1 : chosen_count;
    bool is_present = gpu_count > 0;
    for (int i = first; i < end && !interrupt_signal(); i++)
        is_present |= visit_gpu(whole, backend, choice->count ? choice->numbers[i] : i, gpu_count);
    return is_present;
}

/* cpu and the emulators have a device 0, and no other. */
static bool demands_gpu(const device_choice *choice) {
    return choice->count > 1 || choice->numbers[0] > 0;
}

static bool has_share(const run *whole) {
    for (size_t i = 0; i < whole->plan->chosen_count; i++)
        if (run_gives_to(whole, i, whole->team->place.rank))
            return true;
    return false;
}

/* The GPU backends come first, so by cpu's turn it is known whether `auto` needs it. */
static void visit_backends(run *whole) {
    bool found_gpu = visit_gpus(whole, WARP_CUDA);
    found_gpu |= visit_gpus(whole, WARP_HIP);
    if (!found_gpu && demands_gpu(&whole->options->devices)) {
        terminal_message("--device picks among GPUs, and this run found none to use");
        run_note(whole, EXIT_COULD_NOT_RUN);
        return;
    }
    for (warp_backend backend = WARP_CPU; backend < WARP_BACKEND_END; backend++)
        visit(whole, site_of(whole, backend, ANY_GPU),
              gather_jobs(whole, warp_backend_name(backend), backend == WARP_CPU && !found_gpu,
                          backend != WARP_CPU));
}

static void visit_targets(run *whole) {
    const word_list *targets = &whole->options->targets;
    for (size_t i = 0; i < targets->count; i++)
        visit(whole,
              (site){.name = targets->words[i],
                     .stage = WARP_BACKEND_END + (int)i,
                     .demanded = true,
                     .seat.gpu = ANY_GPU},
              gather_jobs(whole, "auto", true, true));
}

void tour_sites(run *whole) {
    const rank_place *place = &whole->team->place;
    if (!has_share(whole))
        return;
    if (whole->team->mpi)
        topology_bind_to_share(&place->node_cpus, place->node_rank, place->node_count);
    (whole->options->compile ? visit_targets : visit_backends)(whole);
}
