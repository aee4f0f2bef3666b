#include "run/supervisor/crew.h"

#include "run/clock.h"
#include "run/supervisor/interrupt.h"
#include "run/topology.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    POLL_MS = 250,
    MAX_FAILED_STARTS = 2,
    MAX_COMPILERS = 32, /* one that builds a peer may take a gigabyte */
    BATCH_JOBS_PER_THREAD = 8,
    /* A case this large runs with no other beside it: memory may not hold two, and its check uses
     * every core anyway. */
    SOLITARY_BYTES = 256 << 20
};

/* ---- Handing out jobs ---- */

static job *next_waiting(crew *team) {
    while (team->first_waiting < team->list.count &&
           !job_is_waiting(&team->list.jobs[team->first_waiting]))
        team->first_waiting++;
    return team->first_waiting < team->list.count ? &team->list.jobs[team->first_waiting] : NULL;
}

static bool is_solitary(const crew *team, const job *one) {
    const bench_case *bench = one->bench;
    if (team->options->compile || bench->primitive)
        return false;
    return (uint64_t)bench->storage_count * warp_dtype_bytes(bench->problem.dtype) >=
               SOLITARY_BYTES ||
           case_traffic_bytes(bench) >= SOLITARY_BYTES;
}

static bool may_begin(const crew *team, const job *one) {
    for (const hand *other = team->hands; other < team->hands + MAX_WORKERS; other++)
        if (other->batch && (is_solitary(team, one) || is_solitary(team, other->batch[0])))
            return false;
    return true;
}

static size_t wanted_workers(const crew *team) {
    if (!team->side_by_side || !team->device)
        return 1;
    size_t most = MIN(topology_usable_threads(), MAX_WORKERS), groups = 0;
    for (size_t i = 0; i < team->list.count && groups < most; i++)
        groups += team->list.jobs[i].group == i;
    return groups;
}

static cJSON *describe_job(const job *one) {
    cJSON *request = cJSON_CreateObject();
    cJSON_AddNumberToObject(request, "case", (double)one->case_index);
    cJSON_AddStringToObject(request, "strategy", one->strategy);
    cJSON_AddNumberToObject(request, "group", (double)one->group);
    return request;
}

/* Whole groups: one, or for a lone worker enough to keep every core compiling. */
static void assign_batch(crew *team, hand *idle) {
    size_t workers = wanted_workers(team);
    size_t threads = howmany(MIN(topology_usable_threads(), MAX_COMPILERS), workers);
    size_t enough = workers > 1 ? 1 : BATCH_JOBS_PER_THREAD * threads;
    cJSON *message = cJSON_CreateObject();
    cJSON *requests = cJSON_AddArrayToObject(message, "jobs");
    for (job *one; (one = next_waiting(team));) {
        if (idle->batch_count >= enough && one->group != idle->batch[idle->batch_count - 1]->group)
            break;
        one->running = true;
        threads = one->plan_alone ? 1 : threads;
        idle->batch = grow(idle->batch, idle->batch_count, sizeof(job *));
        idle->batch[idle->batch_count++] = one;
        cJSON_AddItemToArray(requests, describe_job(one));
    }
    cJSON_AddNumberToObject(message, "threads", (double)threads);
    idle->unfinished_count = idle->batch_count;
    idle->state = HAND_BUSY;
    pulse_beat(idle->process.shared, NO_JOB, SETUP_LIMIT_S);
    channel_send(&idle->process.link, message);
}

static void drop_batch(hand *worker) {
    free(worker->batch);
    worker->batch = NULL;
    worker->batch_count = worker->unfinished_count = 0;
}

static void conclude(const crew *team, job *one, row_status status, const char *reason) {
    const char *backend = team->site, *device = json_member_text(team->device, "device");
    if (team->options->compile) {
        backend = warp_backend_name(strncmp(team->site, "sm_", 3) == 0 ? WARP_CUDA : WARP_HIP);
        device = team->site;
    }
    one->row = row_create(one->bench, backend, device, one->strategy);
    row_conclude(one->row, one->bench, status, reason);
}

static void give_up(crew *team, warp_status status, const char *reason) {
    if (team->refusal != WARP_OK)
        return;
    team->refusal = status;
    team->refusal_reason = text_copy(reason);
}

static void hire(crew *team, hand *vacant) {
    vacant->state = HAND_STARTING;
    warp_status status =
        child_start(&vacant->process, team->site, team->seat, team->options, team->plan);
    if (status != WARP_OK)
        give_up(team, status, warp_error_message());
}

/* Gives how many workers there are. */
static size_t direct_workers(crew *team) {
    size_t wanted = wanted_workers(team), present = 0;
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        hand *worker = &team->hands[i];
        const job *next = next_waiting(team);
        if (!worker->process.pid && i < wanted && next && team->refusal == WARP_OK)
            hire(team, worker);
        if (!worker->process.pid)
            continue;
        present++;
        if (worker->state == HAND_IDLE && !next) {
            worker->state = HAND_LEAVING;
            child_dismiss(&worker->process);
        } else if (worker->state == HAND_IDLE && may_begin(team, next)) {
            assign_batch(team, worker);
        }
    }
    return present;
}

/* ---- Hearing from workers ---- */

static void take_greeting(crew *team, hand *worker, cJSON *message) {
    if (!json_member(message, "device")) {
        give_up(team, (warp_status)json_member_number(message, "status"),
                json_member_text(message, "reason"));
        worker->state = HAND_LEAVING;
        return;
    }
    if (!team->device)
        team->device = cJSON_DetachItemFromObject(message, "device");
    team->failed_starts = 0;
    worker->state = HAND_IDLE;
}

static void take_message(crew *team, hand *worker, cJSON *message) {
    double place = json_member_number(message, "job");
    if (worker->state == HAND_STARTING) {
        take_greeting(team, worker, message);
    } else if (place >= 0 && place < (double)worker->batch_count) {
        worker->batch[(size_t)place]->row = cJSON_DetachItemFromObject(message, "row");
        team->bad_input = team->bad_input || json_member(message, "refused");
        if (--worker->unfinished_count == 0) {
            drop_batch(worker);
            worker->state = HAND_IDLE;
        }
    } else if (!worker->process.cause) {
        worker->process.cause =
            text_format("device fault: %s", json_member_text(message, "reason"));
    }
}

/* The job that was running; failing that, the only suspect, or the first of those that have already
 * had a second chance. */
static job *find_culprit(const hand *worker, int place) {
    if (place >= 0 && (size_t)place < worker->batch_count && !worker->batch[place]->row)
        return worker->batch[place];
    for (size_t i = 0; i < worker->batch_count; i++)
        if (!worker->batch[i]->row &&
            (worker->unfinished_count == 1 || worker->batch[i]->plan_alone))
            return worker->batch[i];
    return NULL;
}

/* Each death ends a job or uses up second chances, so a run always comes to an end. */
static void settle_batch(crew *team, hand *worker, const ending *end) {
    job *culprit = find_culprit(worker, end->job);
    if (culprit)
        conclude(team, culprit, ROW_ERROR, end->cause);
    else
        terminal_message("%s: while planning, %s; planning again, one by one", team->site,
                         end->cause);
    for (size_t i = 0; i < worker->batch_count; i++) {
        worker->batch[i]->running = false;
        worker->batch[i]->plan_alone |= !culprit;
    }
    team->first_waiting = MIN(team->first_waiting, (size_t)(worker->batch[0] - team->list.jobs));
}

static void bury(crew *team, hand *worker) {
    ending end = child_reap(&worker->process);
    if (interrupt_signal()) {
        /* Ctrl-C reaches the workers too; no job is to blame. */
    } else if (worker->state == HAND_BUSY) {
        settle_batch(team, worker, &end);
    } else if (worker->state == HAND_STARTING && ++team->failed_starts >= MAX_FAILED_STARTS) {
        give_up(team, WARP_SYSTEM_ERROR, end.cause);
    } else if (!end.clean) {
        terminal_message("%s: between cases, %s", team->site, end.cause);
    }
    drop_batch(worker);
    free(end.cause);
}

static void listen_to(crew *team, hand *worker) {
    if (!channel_receive(&worker->process.link)) {
        bury(team, worker);
        return;
    }
    for (cJSON *message; (message = channel_take(&worker->process.link)); cJSON_Delete(message))
        take_message(team, worker, message);
}

static void wait_for_news(crew *team) {
    struct pollfd sockets[MAX_WORKERS];
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        const child *process = &team->hands[i].process;
        sockets[i] =
            (struct pollfd){.fd = process->pid ? process->link.socket : -1, .events = POLLIN};
    }
    double began_ns = clock_now_ns();
    poll(sockets, MAX_WORKERS, POLL_MS);
    /* Any longer, and the whole run was suspended. */
    double elapsed_s = fmin((clock_now_ns() - began_ns) / NS_PER_S, POLL_MS * 1e-3);
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        hand *worker = &team->hands[i];
        if (sockets[i].revents)
            listen_to(team, worker);
        else if (worker->process.pid && worker->state != HAND_IDLE)
            child_watch(&worker->process, elapsed_s);
    }
}

bool crew_step(crew *team) {
    if (direct_workers(team) > 0) {
        wait_for_news(team);
        return true;
    }
    bool absent = team->refusal == WARP_NO_DEVICE && !team->device;
    for (job *one; (one = next_waiting(team));)
        conclude(team, one, absent ? ROW_SKIP : ROW_ERROR, team->refusal_reason);
    return false;
}

void crew_disband(crew *team) {
    for (hand *worker = team->hands; worker < team->hands + MAX_WORKERS; worker++) {
        if (worker->process.pid) {
            child_kill(&worker->process);
            free(child_reap(&worker->process).cause);
        }
        drop_batch(worker);
    }
    free(team->refusal_reason);
}
