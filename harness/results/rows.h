/* A typed view of a result document. Absent text is "", and an absent number is NaN. */
#ifndef HARNESS_ROWS_H
#define HARNESS_ROWS_H

#include "results/labels.h"
#include "results/results.h"
#include "support/median.h"

/* In the order in which they deserve attention. */
typedef enum row_status { ROW_FAIL, ROW_ERROR, ROW_PASS, ROW_SKIP, ROW_STATUS_END } row_status;
extern const char *const row_status_names[ROW_STATUS_END];

/* What a row means for the run, unless it is a peer's. */
static inline exit_code exit_code_of(row_status status) {
    if (status == ROW_FAIL)
        return EXIT_WRONG;
    return status == ROW_ERROR ? EXIT_COULD_NOT_RUN : EXIT_RIGHT;
}

/* A row holds its own texts, so that a file's rows need not all be parsed at once. */
typedef struct result_row {
    const cJSON *json;  /* NULL in a row from a file, */
    const char *record; /* which has its text instead, while the set keeps that */
    size_t record_bytes;
    char *texts; /* the memory behind all that follow, but `id` */
    const char *name, *key, *backend, *device, *replica, *strategy, *reason, *input_hash,
        *output_hash;
    const char *source;    /* the file, in a report on several */
    const char *reproduce; /* a config, as JSON */
    const char *constants; /* sorted by name: "block=256 line=4" */
    const char *constants_json;
    const char *method; /* the strategy and the constants */
    const char *kind;   /* the backend and the device */
    const char *place;  /* those and the replica */
    char *id;           /* unique in its set, and the same from run to run */
    row_status status;
    bool peer;
    median_estimate time_ns;
    double bytes, gb_per_s, ceiling_fraction;
    double error_share; /* of the bound */
    double registers, spill_bytes, occupancy, bytes_moved;
} result_row;

/* Start from {0}. */
typedef struct result_set {
    const cJSON *document; /* only `rows` tells what is in its "results" */
    cJSON *owned;          /* the document, if the set is to free it */
    result_row *rows;
    size_t count;
    char **files; /* the texts that hold the rows' records */
    size_t file_count;
} result_set;

/* Borrows the document. */
result_set results_view(const cJSON *document);
/* Refuses what is not a result file of a format that this version knows: as UNSUPPORTED_FEATURE if
 * it is JSON that does not claim to be one. Keeps no records. */
warp_status results_read(const char *path, result_set *set);
/* Keeps the records. The rows of several files get a `source`. */
warp_status results_read_whole(const char *const *paths, size_t count, result_set *set);
/* The same for one file's text, which it takes over either way. */
warp_status results_parse(char *text, size_t bytes, const char *source, result_set *set);
/* The last step in making a set. */
void results_give_ids(result_set *set);
typedef bool row_test(const result_row *row, const void *context);
void results_keep(result_set *set, row_test *wanted, const void *context);
void results_free(result_set *set);

/* How much of a row's origin it takes to tell a set's rows apart. */
typedef enum origin { ORIGIN_NONE, ORIGIN_BACKEND, ORIGIN_PLACE } origin;

typedef struct result_places {
    labels kinds; /* on which something ran, as "cuda (NVIDIA H100), 8 replicas"; to free */
    origin needed;
} result_places;

result_places results_places(const result_set *set);

enum { RESULTS_LIMIT_BYTES = 1 << 30 };

/* One row on its own, with no `id`. Borrows the JSON. */
result_row row_read(const cJSON *json);
void row_release(result_row *row);
/* All of the row, to delete. */
cJSON *row_to_json(const result_row *row);

/* ROW_STATUS_END if it names none. */
row_status row_status_of(const cJSON *row);
bool row_is_timed(const result_row *row);
bool row_is_reproducible(const result_row *row);

#endif
