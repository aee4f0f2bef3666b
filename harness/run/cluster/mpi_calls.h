/* What the program needs of MPI. It is a module, loaded only under a launcher, so that the program
 * starts where there is no MPI. An error in any call ends the whole job, as is MPI's default. */
#ifndef HARNESS_MPI_CALLS_H
#define HARNESS_MPI_CALLS_H

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

/* Small enough that MPI sends a piece at once, so that receiving it never waits for its sender. */
enum { PIECE_BYTES = 1024 };

typedef struct rank_place {
    int rank, count;
    int node_rank, node_count; /* among the ranks on this host */
    cpu_set_t node_cpus;       /* all that the launcher gave to those ranks */
} rank_place;

typedef struct mpi_calls {
    /* Every rank calls these three. */
    void (*start)(rank_place *place);
    void (*broadcast)(void *data, size_t bytes); /* from rank 0 */
    bool (*all)(bool holds);

    /* To rank 0, in order and without waiting. `flush` gives whether all of it has left. */
    void (*post)(const char *piece, size_t bytes);
    bool (*flush)(void);
    /* Gives the size of a piece that has arrived, or 0. */
    size_t (*fetch)(char piece[PIECE_BYTES], int *sender);

    void (*finish)(void);
    void (*abort)(int code); /* ends every rank */
} mpi_calls;

#define MPI_MODULE "reduce_bench_mpi"
#define MPI_CALLS_SYMBOL "reduce_bench_mpi_calls"

#endif
