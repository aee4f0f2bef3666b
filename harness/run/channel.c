#include "run/channel.h"

#include "support/json.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

warp_backend site_backend(const char *site) {
    warp_backend backend = 0;
    while (backend < WARP_BACKEND_END && strcmp(warp_backend_name(backend), site) != 0)
        backend++;
    return backend;
}

void pulse_beat(pulse *shared, int job, double limit_s) {
    shared->job = job;
    shared->limit_s = limit_s;
    shared->beats++;
}

char *channel_line_of(cJSON *message, size_t *bytes) {
    char *line = json_print(message);
    cJSON_Delete(message);
    *bytes = strlen(line) + 1;
    line[*bytes - 1] = '\n';
    return line;
}

void channel_send(const channel *link, cJSON *message) {
    size_t bytes;
    char *line = channel_line_of(message, &bytes);
    for (size_t done = 0; done < bytes;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(link->socket, line + done, bytes - done, MSG_NOSIGNAL));
        if (sent < 0)
            break;
        done += (size_t)sent;
    }
    free(line);
}

void channel_add(channel *link, const char *received, size_t bytes) {
    link->pending = or_exit(realloc(link->pending, link->pending_bytes + bytes));
    memcpy(link->pending + link->pending_bytes, received, bytes);
    link->pending_bytes += bytes;
}

bool channel_receive(channel *link) {
    char chunk[CHUNK_BYTES];
    ssize_t received = TEMP_FAILURE_RETRY(recv(link->socket, chunk, sizeof chunk, 0));
    if (received > 0)
        channel_add(link, chunk, (size_t)received);
    return received > 0;
}

cJSON *channel_take(channel *link) {
    const char *end = link->pending ? memchr(link->pending, '\n', link->pending_bytes) : NULL;
    if (!end)
        return NULL;
    size_t line_bytes = (size_t)(end - link->pending);
    cJSON *message = cJSON_ParseWithLength(link->pending, line_bytes);
    link->pending_bytes -= line_bytes + 1;
    memmove(link->pending, end + 1, link->pending_bytes);
    return message;
}

void channel_close(channel *link) {
    close(link->socket);
    free(link->pending);
}
