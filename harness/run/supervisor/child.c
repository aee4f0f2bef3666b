#include "run/supervisor/child.h"

#include "support/memory.h"
#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static warp_status cannot_start(void) {
    return warp_fail(WARP_SYSTEM_ERROR, "cannot start a worker: %s", strerror(errno));
}

static warp_status map_pulse(child *worker, int file, const placement *seat, const agenda *plan) {
    const char *tuning_text = plan->tuning_text ? plan->tuning_text : "";
    size_t config_bytes = strlen(plan->config_text) + 1, tuning_bytes = strlen(tuning_text) + 1;
    worker->shared_bytes = sizeof(pulse) + config_bytes + tuning_bytes;
    if (ftruncate(file, (off_t)worker->shared_bytes) != 0)
        return cannot_start();
    pulse *shared = mmap(NULL, worker->shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED)
        return cannot_start();
    shared->seat = *seat;
    memcpy(shared->texts, plan->config_text, config_bytes);
    memcpy(shared->texts + config_bytes, tuning_text, tuning_bytes);
    pulse_beat(shared, NO_JOB, SETUP_LIMIT_S);
    worker->shared = shared;
    return WARP_OK;
}

/* Whatever a driver or a peer prints goes to standard error, clear of the table. */
static warp_status spawn(child *worker, const char *site, const run_options *options,
                         int pulse_file) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return cannot_start();
    char *program = process_own_path();
    const char **arguments = allocate((size_t)options->argc + 3, sizeof *arguments);
    arguments[0] = program;
    arguments[1] = WORKER_FLAG;
    arguments[2] = site;
    for (int i = 1; i < options->argc; i++)
        arguments[i + 2] = options->argv[i];
    const redirection redirections[] = {{sockets[1], WORKER_CHANNEL_FD},
                                        {pulse_file, WORKER_PULSE_FD},
                                        {STDERR_FILENO, STDOUT_FILENO}};
    warp_status status =
        process_start(arguments, redirections, COUNT_OF(redirections), &worker->pid);
    free(arguments);
    free(program);
    close(sockets[1]);
    if (status == WARP_OK)
        worker->link.socket = sockets[0];
    else
        close(sockets[0]);
    return status;
}

static void forget(child *worker) {
    if (worker->shared)
        munmap(worker->shared, worker->shared_bytes);
    *worker = (child){0};
}

warp_status child_start(child *worker, const char *site, const placement *seat,
                        const run_options *options, const agenda *plan) {
    int pulse_file = memfd_create("pulse", MFD_CLOEXEC);
    if (pulse_file < 0)
        return cannot_start();
    warp_status status = map_pulse(worker, pulse_file, seat, plan);
    if (status == WARP_OK)
        status = spawn(worker, site, options, pulse_file);
    close(pulse_file);
    if (status != WARP_OK)
        forget(worker);
    return status;
}

void child_watch(child *worker, double elapsed_s) {
    unsigned beats = worker->shared->beats;
    double limit_s = worker->shared->limit_s;
    worker->silent_s = beats == worker->seen_beats ? worker->silent_s + elapsed_s : 0;
    worker->seen_beats = beats;
    if (worker->silent_s <= limit_s)
        return;
    if (!worker->cause)
        worker->cause =
            text_format("timed out: no progress for %.3g s; --timeout sets the limit", limit_s);
    child_kill(worker);
}

void child_dismiss(child *worker) {
    pulse_beat(worker->shared, NO_JOB, SETUP_LIMIT_S);
    shutdown(worker->link.socket, SHUT_WR);
}

void child_kill(const child *worker) {
    kill(worker->pid, SIGKILL);
}

static char *explain(int outcome) {
    if (outcome >= 0)
        return text_format("the worker exited with code %d", outcome);
    if (-outcome == SIGALRM)
        return text_copy("timed out: plan_kernel did not return; --timeout sets the limit");
    return text_format("the worker was ended by signal %d (%s)%s", -outcome, strsignal(-outcome),
                       -outcome == SIGKILL ? "; it may have run out of memory" : "");
}

ending child_reap(child *worker) {
    int outcome = process_wait(worker->pid);
    ending end = {.clean = outcome == 0 && !worker->cause,
                  .job = worker->shared->job,
                  .cause = worker->cause ? worker->cause : explain(outcome)};
    if (*worker->shared->candidate)
        text_append(&end.cause, "; ", "the candidate was %s", worker->shared->candidate);
    channel_close(&worker->link);
    forget(worker);
    return end;
}
