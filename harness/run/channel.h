/* What a supervisor and its worker say to each other: JSON objects, one to a line.
 *
 *   worker:      {"device": {...}}, or {"status", "reason"} if it cannot start
 *   supervisor:  {"threads": n, "jobs": [{"case", "strategy", "group"}, ...]}, a batch
 *   worker:      {"job": i, "row": {...}, "refused": true?} for each job of the batch,
 *                or {"status", "reason"} as its last words if the device is lost
 *
 * A worker ends when its input does. It is started as `reduce-bench --worker SITE ARGS...`, where
 * SITE is a backend or a compile target and ARGS are the supervisor's own. */
#ifndef HARNESS_CHANNEL_H
#define HARNESS_CHANNEL_H

#include "run/placement.h"

#include <cjson/cJSON.h>
#include <stdatomic.h>
#include <stdbool.h>

#define WORKER_FLAG "--worker"

/* WARP_BACKEND_END if the site names none. */
warp_backend site_backend(const char *site);

/* The worker's descriptors: the socket, and a file that holds a `pulse`. They are clear of the low
 * numbers that a shell's redirections take. */
enum { WORKER_CHANNEL_FD = 200, WORKER_PULSE_FD = 201 };

enum { NO_JOB = -1 };
/* For starting and for compiling. */
#define SETUP_LIMIT_S 300.0

/* Memory that both share, so that a worker can say what it is doing without waking anyone. */
typedef struct pulse {
    atomic_uint beats;
    atomic_int job;         /* its place in the batch, or NO_JOB */
    _Atomic double limit_s; /* without a beat for this long, the worker has hung */
    char candidate[128];    /* what tune is trying, if anything; read only after the worker's end */
    placement seat;
    /* The config, a NUL, and the tuning file if there is one, as the supervisor read them: either
     * may be a pipe, or change. */
    char texts[];
} pulse;

void pulse_beat(pulse *shared, int job, double limit_s);

typedef struct channel {
    int socket;
    char *pending; /* received, but not yet taken */
    size_t pending_bytes;
} channel;

/* Takes ownership. That the other side has gone shows in channel_receive. */
void channel_send(const channel *link, cJSON *message);
/* Waits for more bytes; false when there will be none. */
bool channel_receive(channel *link);
/* For lines that travel another way: a message's bytes, to free, in place of the message; and bytes
 * that have been received. */
char *channel_line_of(cJSON *message, size_t *bytes);
void channel_add(channel *link, const char *received, size_t bytes);
/* The next whole message among the bytes received, or NULL. */
cJSON *channel_take(channel *link);
void channel_close(channel *link);

#endif
