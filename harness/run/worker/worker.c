#include "run/worker/worker.h"

#include "run/case_size.h"
#include "run/cli/options.h"
#include "run/topology.h"
#include "run/trial.h"
#include "run/tune/tuner.h"
#include "run/worker/callees.h"
#include "run/worker/output_paths.h"
#include "run/worker/primitive_trial.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <warp_emulator.h>

typedef struct worker {
    channel link;
    pulse *shared;
    run_options options;
    case_list *cases;
    reduce_tuning *tuning; /* NULL without --tuning */
    warp_device *device;
    testbed *bed;
} worker;

/* Enough for the slowest strategy: one GPU thread walking the whole input, or an emulated block for
 * each output. */
static double call_limit_s(const worker *self, const bench_case *bench) {
    static const double base_s = 60, element_s = 2e-7;
    static const double emulated_element_s = 2e-5, emulated_output_s = 2e-3;
    if (self->options.timeout_s > 0)
        return self->options.timeout_s;
    double outputs = (double)bench->info.output_count;
    double elements = fmax(case_element_count(bench), (double)bench->storage_count);
    if (warp_device_supports(self->device, WARP_FEATURE_COUNTERS))
        return base_s + elements * emulated_element_s + outputs * emulated_output_s;
    return base_s + (elements + outputs) * element_s;
}

static task read_task(const worker *self, const cJSON *request, int place) {
    task job = {.case_index = (size_t)json_member_number(request, "case"),
                .strategy = json_member_text(request, "strategy"),
                .group = (size_t)json_member_number(request, "group"),
                .tuning = self->tuning,
                .place = place,
                .shared = self->shared};
    job.bench = &self->cases->cases[job.case_index];
    job.limit_s = call_limit_s(self, job.bench);
    job.row = row_create(job.bench, warp_backend_name(warp_device_describe(self->device)->backend),
                         testbed_device_name(self->bed), job.strategy);
    return job;
}

/* Makes the task the next entrant of its group's trial, or else concludes its row. */
static warp_status enter(const worker *self, task *job, output_paths *paths, entrant *entrants,
                         size_t *entrant_count) {
    const char *directory = self->options.output_directory;
    if (job->status != WARP_OK)
        return testbed_conclude_failure(self->bed, job->bench, job->row, job->status, job->failure);
    if (self->options.compile) {
        row_conclude(job->row, job->bench, ROW_PASS, NULL);
        return WARP_OK;
    }
    if (job->bench->primitive)
        return primitive_trial_run(self->bed, job);
    if (directory)
        *paths = output_paths_make(directory, job);
    entrant *next = &entrants[(*entrant_count)++];
    *next = task_entrant(job);
    next->output_paths = directory ? (const char *const *)paths->of_op : NULL;
    return WARP_OK;
}

static warp_status run_group(const worker *self, task *tasks, size_t count) {
    output_paths *paths = allocate(count, sizeof *paths);
    entrant *entrants = allocate(count, sizeof *entrants);
    size_t entrant_count = 0;
    warp_status status = WARP_OK;
    if (warp_device_supports(self->device, WARP_FEATURE_COUNTERS))
        status = warp_emulator_set_seed(self->device, tasks->bench->seed);
    for (size_t i = 0; i < count && status == WARP_OK; i++) {
        task_begin_turn(&tasks[i]);
        status = enter(self, &tasks[i], &paths[i], entrants, &entrant_count);
    }
    if (status == WARP_OK && entrant_count > 0) {
        task_begin_turn(entrants->context);
        status = trial_run(self->bed, tasks->bench, entrants, entrant_count);
    }
    for (size_t i = 0; i < count; i++)
        output_paths_free(&paths[i]);
    free(entrants);
    free(paths);
    return status;
}

static void send_failure(const worker *self, warp_status status) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, "status", status);
    cJSON_AddStringToObject(message, "reason", warp_error_message());
    channel_send(&self->link, message);
}

/* At once: nothing on a lost device can be released. */
static void end_if_lost(const worker *self, warp_status status) {
    if (status == WARP_OK)
        return;
    send_failure(self, status);
    _exit(EXIT_COULD_NOT_RUN);
}

/* The same statuses from someone else's code are that code's own error. */
static bool is_bad_input(const task *job) {
    return !job->bench->kernel && !callee_is_library(job) &&
           (job->status == WARP_INVALID_ARGUMENT || job->status == WARP_INVALID_SPEC_ID ||
            job->status == WARP_INVALID_VALUE);
}

static void deliver(const worker *self, task *job) {
    task_begin_turn(job);
    task_release(job);
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, "job", job->place);
    cJSON_AddItemToObject(message, "row", job->row);
    if (is_bad_input(job))
        cJSON_AddTrueToObject(message, "refused");
    channel_send(&self->link, message);
}

/* All planning comes first, so that no compiler runs beside a measurement. */
static void run_tasks(const worker *self, task *tasks, size_t count, size_t threads) {
    end_if_lost(self, tasks_plan(tasks, count, self->bed, threads));
    for (size_t first = 0, end = 0; first < count;) {
        while (end < count && tasks[end].group == tasks[first].group)
            end++;
        end_if_lost(self, run_group(self, &tasks[first], end - first));
        while (first < end)
            deliver(self, &tasks[first++]);
    }
}

static void tune_tasks(const worker *self, task *tasks, size_t count, size_t threads) {
    for (task *job = tasks; job < tasks + count; job++) {
        end_if_lost(self, tuner_run(self->bed, job, self->options.search_budget, threads));
        deliver(self, job);
    }
}

static void run_batch(const worker *self, const cJSON *batch) {
    const cJSON *requests = json_member(batch, "jobs"), *request;
    task *tasks = allocate((size_t)cJSON_GetArraySize(requests), sizeof *tasks);
    size_t count = 0;
    cJSON_ArrayForEach(request, requests) {
        tasks[count] = read_task(self, request, (int)count);
        count++;
    }
    size_t threads = (size_t)json_member_number(batch, "threads");
    (self->options.tune ? tune_tasks : run_tasks)(self, tasks, count, threads);
    free(tasks);
}

static cJSON *describe_device(const worker *self) {
    cJSON *device = testbed_describe(self->bed);
    if (CPU_COUNT(&self->shared->seat.node_cpus) > 0)
        topology_add_binding(device);
    if (!self->tuning)
        return device;
    cJSON_AddStringToObject(device, "tuning", self->options.tuning_path);
    if (!reduce_tuning_covers(self->tuning, self->device)) {
        char *warning = text_format(
            "%s has nothing for %s (%s, %u processors) at version %s, so auto is untuned there",
            self->options.tuning_path, json_member_text(device, "backend"),
            testbed_device_name(self->bed), warp_device_describe(self->device)->processors,
            reduce_version());
        cJSON_AddStringToObject(device, "warning", warning);
        free(warning);
    }
    return device;
}

static void serve(worker *self) {
    cJSON *greeting = cJSON_CreateObject();
    cJSON_AddItemToObject(greeting, "device", describe_device(self));
    channel_send(&self->link, greeting);
    while (channel_receive(&self->link))
        for (cJSON *batch; (batch = channel_take(&self->link)); cJSON_Delete(batch))
            run_batch(self, batch);
}

static warp_status open_site(worker *self, const char *site) {
    if (self->options.compile)
        return warp_device_open_target(site, &self->device);
    warp_backend backend = site_backend(site);
    placement_hide_other_gpus(&self->shared->seat, backend);
    if (warp_device_count(backend) == 0)
        return WARP_NO_DEVICE;
    WARP_TRY(warp_device_open(backend, 0, &self->device));
    placement_move_near(&self->shared->seat, self->device);
    return WARP_OK;
}

static warp_status start(worker *self, int argc, char **argv) {
    WARP_TRY(options_parse(argc, argv, &self->options));
    WARP_TRY(open_site(self, argv[0]));
    const char *config_text = self->shared->texts;
    WARP_TRY(options_parse_config(&self->options, config_text, &self->cases));
    if (self->options.tuning_path) {
        WARP_TRY(reduce_tuning_create(&self->tuning));
        WARP_TRY(reduce_tuning_add_text(self->tuning, config_text + strlen(config_text) + 1,
                                        self->options.tuning_path));
    }
    return testbed_open(self->device, self->options.testbed, &self->bed);
}

/* Compilers that this process starts must not keep the channel open past its death. */
static pulse *attach(void) {
    struct stat file;
    if (fcntl(WORKER_CHANNEL_FD, F_SETFD, FD_CLOEXEC) != 0 || fstat(WORKER_PULSE_FD, &file) != 0)
        return NULL;
    void *shared =
        mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_PULSE_FD, 0);
    close(WORKER_PULSE_FD);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return shared == MAP_FAILED ? NULL : shared;
}

exit_code worker_main(int argc, char **argv) {
    worker self = {.link.socket = WORKER_CHANNEL_FD, .shared = attach()};
    if (!self.shared || argc < 1) {
        terminal_message(WORKER_FLAG " is for the program's own use");
        return EXIT_BAD_INPUT;
    }
    /* Rows keep their decimal points, should a user's library choose another locale. */
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    warp_status status = start(&self, argc, argv);
    if (status == WARP_OK)
        serve(&self);
    else
        send_failure(&self, status);
    testbed_close(self.bed);
    warp_device_close(self.device);
    reduce_tuning_destroy(self.tuning);
    case_list_free(self.cases);
    options_free(&self.options);
    /* The socket stays open: its closing tells the supervisor that the process has ended. */
    free(self.link.pending);
    return EXIT_RIGHT;
}
