#include "run/channel.h"

#include "support/json.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

void pulse_beat(pulse *shared, int job, double limit_s) {
    shared->job = job;
    shared->limit_s = limit_s;
    shared->beats++;
}

void channel_send(const channel *link, cJSON *message) {
    char *line = json_print(message);
    size_t bytes = strlen(line);
    line[bytes++] = '\n';
    for (size_t done = 0; done < bytes;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(link->socket, line + done, bytes - done, MSG_NOSIGNAL));
        if (sent < 0)
            break;
        done += (size_t)sent;
    }
    free(line);
    cJSON_Delete(message);
}

bool channel_receive(channel *link) {
    link->pending = or_exit(realloc(link->pending, link->pending_bytes + CHUNK_BYTES));
    ssize_t received =
        TEMP_FAILURE_RETRY(recv(link->socket, link->pending + link->pending_bytes, CHUNK_BYTES, 0));
    if (received > 0)
        link->pending_bytes += (size_t)received;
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
