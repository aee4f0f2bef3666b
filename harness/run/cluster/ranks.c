#include "run/cluster/ranks.h"

#include "run/channel.h"
#include "run/clock.h"
#include "run/cluster/launcher.h"
#include "run/supervisor/interrupt.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { WAIT_STEP_US = 20000 };
static const double beat_ns = 0.5 * NS_PER_S;
/* Any longer between two visits, and the whole job was suspended. */
static const double longest_step_s = 1;

/* On the wire, a message is a line of JSON. `true` is a sign of life, and `false` the last line. */
struct mailbox {
    channel lines;
    cJSON *messages;
    double silent_s;
    bool signed_off;
};

warp_status ranks_join(ranks *team, double silence_limit_s) {
    *team = (ranks){.place = {.count = 1, .node_count = 1}, .silence_limit_s = silence_limit_s};
    if (launcher_rank_count() <= 1)
        return WARP_OK;
    WARP_TRY(launcher_start_mpi(&team->mpi, &team->place));
    if (team->place.rank == 0)
        team->mailboxes = allocate((size_t)team->place.count, sizeof *team->mailboxes);
    for (int rank = 0; team->mailboxes && rank < team->place.count; rank++)
        team->mailboxes[rank].messages = cJSON_CreateArray();
    return WARP_OK;
}

int ranks_leave(ranks *team, int code) {
    if (!team->mpi)
        return code;
    for (int rank = 0; team->mailboxes && rank < team->place.count; rank++) {
        free(team->mailboxes[rank].lines.pending);
        cJSON_Delete(team->mailboxes[rank].messages);
    }
    free(team->mailboxes);
    fflush(stdout);
    if (team->has_lost_one)
        team->mpi->abort(code); /* finishing would wait for it */
    team->mpi->finish();
    return team->place.rank == 0 ? code : 0;
}

void ranks_broadcast(const ranks *team, char **text) {
    if (!team->mpi)
        return;
    size_t bytes = *text ? strlen(*text) + 1 : 0;
    team->mpi->broadcast(&bytes, sizeof bytes);
    if (bytes == 0)
        return;
    if (team->place.rank > 0)
        *text = allocate(bytes, 1);
    team->mpi->broadcast(*text, bytes);
}

bool ranks_all(const ranks *team, bool holds) {
    return team->mpi ? team->mpi->all(holds) : holds;
}

void ranks_post(ranks *team, cJSON *message) {
    size_t bytes;
    char *line = channel_line_of(message, &bytes);
    for (size_t done = 0; done < bytes; done += PIECE_BYTES)
        team->mpi->post(line + done, MIN(bytes - done, PIECE_BYTES));
    free(line);
    team->posted_ns = clock_now_ns();
}

static void sort_lines(mailbox *box) {
    for (cJSON *message; (message = channel_take(&box->lines));) {
        box->signed_off |= cJSON_IsFalse(message);
        if (cJSON_IsObject(message))
            cJSON_AddItemToArray(box->messages, message);
        else
            cJSON_Delete(message);
    }
}

static void receive(ranks *team) {
    double now_ns = clock_now_ns();
    double elapsed_s = fmin((now_ns - team->attended_ns) / NS_PER_S, longest_step_s);
    team->attended_ns = now_ns;
    for (int rank = 1; rank < team->place.count; rank++)
        team->mailboxes[rank].silent_s += elapsed_s;
    char piece[PIECE_BYTES];
    int sender;
    for (size_t bytes; (bytes = team->mpi->fetch(piece, &sender));) {
        mailbox *box = &team->mailboxes[sender];
        box->silent_s = 0;
        channel_add(&box->lines, piece, bytes);
        sort_lines(box);
    }
}

void ranks_attend(ranks *team) {
    if (team->mailboxes) {
        receive(team);
    } else if (team->mpi) {
        if (clock_now_ns() - team->posted_ns > beat_ns)
            ranks_post(team, cJSON_CreateTrue());
        team->mpi->flush();
    }
}

void ranks_sign_off(ranks *team) {
    ranks_post(team, cJSON_CreateFalse());
    while (!team->mpi->flush() && !interrupt_signal())
        usleep(WAIT_STEP_US);
}

bool ranks_collect(ranks *team, int rank, cJSON **messages) {
    mailbox *box = &team->mailboxes[rank];
    receive(team);
    while (!box->signed_off && box->silent_s <= team->silence_limit_s && !interrupt_signal()) {
        usleep(WAIT_STEP_US);
        receive(team);
    }
    team->has_lost_one |= !box->signed_off;
    *messages = box->messages;
    box->messages = cJSON_CreateArray();
    return box->signed_off;
}
