/* The copies of the program that a launcher started, or this one alone. The others send JSON
 * messages to rank 0. Nobody spins while waiting, since a neighbour may be timing. */
#ifndef HARNESS_RANKS_H
#define HARNESS_RANKS_H

#include "run/cluster/mpi_calls.h"

#include <cjson/cJSON.h>
#include <warp_runtime.h>

typedef struct mailbox mailbox;

typedef struct ranks {
    rank_place place;
    const mpi_calls *mpi; /* NULL when alone */
    mailbox *mailboxes;   /* rank 0 has one for each rank */
    double silence_limit_s;
    double attended_ns, posted_ns;
    bool has_lost_one;
} ranks;

warp_status ranks_join(ranks *team, double silence_limit_s);
/* Gives this rank's exit code: the launcher reports any that is not 0, so only rank 0 has one. */
int ranks_leave(ranks *team, int code);

/* Every rank calls these two. The first gives the others a copy of rank 0's text, or NULL. */
void ranks_broadcast(const ranks *team, char **text);
bool ranks_all(const ranks *team, bool holds);

/* Takes ownership. */
void ranks_post(ranks *team, cJSON *message);
/* To call a few times a second: moves the messages, and shows that this rank is alive. */
void ranks_attend(ranks *team);
/* Ends this rank's messages, and waits until they have left. */
void ranks_sign_off(ranks *team);
/* On rank 0: an array of all that `rank` has posted, to delete. It waits for the rank to sign off,
 * and gives false if an interrupt or too long a silence comes first. */
bool ranks_collect(ranks *team, int rank, cJSON **messages);

#endif
