#include "run/cluster/mpi_calls.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { TAG = 0 };

typedef struct parcel {
    struct parcel *next;
    MPI_Request request;
    char piece[PIECE_BYTES];
} parcel;

static parcel *oldest, **next_place = &oldest;

static void start(rank_place *place) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &place->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place->count);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place->node_rank);
    MPI_Comm_size(node, &place->node_count);
    sched_getaffinity(0, sizeof place->node_cpus, &place->node_cpus);
    MPI_Allreduce(MPI_IN_PLACE, &place->node_cpus, sizeof place->node_cpus, MPI_BYTE, MPI_BOR,
                  node);
    MPI_Comm_free(&node);
}

static void broadcast(void *data, size_t bytes) {
    MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static bool all(bool holds) {
    MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD);
    return holds;
}

static void abort_job(int code) {
    MPI_Abort(MPI_COMM_WORLD, code);
}

static void post(const char *piece, size_t bytes) {
    parcel *sent = calloc(1, sizeof *sent);
    if (!sent)
        abort();
    memcpy(sent->piece, piece, bytes);
    *next_place = sent;
    next_place = &sent->next;
    MPI_Isend(sent->piece, (int)bytes, MPI_BYTE, 0, TAG, MPI_COMM_WORLD, &sent->request);
}

static bool flush(void) {
    while (oldest) {
        int has_left;
        MPI_Test(&oldest->request, &has_left, MPI_STATUS_IGNORE);
        if (!has_left)
            return false;
        parcel *done = oldest;
        oldest = done->next;
        free(done);
    }
    next_place = &oldest;
    return true;
}

/* A probe that finds nothing is also what takes in new messages, hence the second. */
static size_t fetch(char piece[PIECE_BYTES], int *sender) {
    MPI_Status status;
    int found = 0, bytes;
    for (int probes = 0; probes < 2 && !found; probes++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &found, &status);
    if (!found)
        return 0;
    *sender = status.MPI_SOURCE;
    MPI_Recv(piece, PIECE_BYTES, MPI_BYTE, *sender, TAG, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    return (size_t)bytes;
}

static void finish(void) {
    MPI_Finalize();
}

const mpi_calls reduce_bench_mpi_calls = {.start = start,
                                          .broadcast = broadcast,
                                          .all = all,
                                          .post = post,
                                          .flush = flush,
                                          .fetch = fetch,
                                          .finish = finish,
                                          .abort = abort_job};
