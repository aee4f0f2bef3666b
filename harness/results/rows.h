/* A typed view of a result document. Absent text is "", and an absent number is NaN. */
#ifndef HARNESS_ROWS_H
#define HARNESS_ROWS_H

#include "results/labels.h"
#include "results/results.h"
#include "support/median.h"

/* In the order in which they deserve attention. */
typedef enum row_status { ROW_FAIL, ROW_ERROR, ROW_PASS, ROW_SKIP, ROW_STATUS_END } row_status;
extern const char *const row_status_names[ROW_STATUS_END];

typedef struct result_row {
    const cJSON *json;
    const char *name, *key, *backend, *device, *strategy, *reason, *input_hash, *output_hash;
    char *constants; /* sorted by name: "block=256 line=4" */
    char *method;    /* the strategy and the constants */
    char *place;     /* the backend and the device */
    char *id;        /* unique in the document, and the same from run to run */
    row_status status;
    bool peer;
    median_estimate time_ns;
    double bytes, gb_per_s, ceiling_fraction;
    double error_share; /* of the bound */
    double spill_bytes, occupancy, bytes_moved;
} result_row;

typedef struct result_set {
    const cJSON *document;
    cJSON *owned; /* the document, if the set is to free it */
    result_row *rows;
    size_t count;
} result_set;

/* Borrows the document. */
result_set results_view(const cJSON *document);
/* Refuses what is not a result file of a format that this version knows. */
warp_status results_read(const char *path, result_set *set);
/* The same for a document that has been parsed, which it takes over either way. */
warp_status results_adopt(cJSON *document, const char *source, result_set *set);
void results_free(result_set *set);

typedef struct result_places {
    labels places;        /* on which something ran; to free */
    size_t backend_count; /* skipped ones too */
    bool backend_has_several;
} result_places;

result_places results_places(const result_set *set);

enum { RESULTS_LIMIT_BYTES = 1 << 30 };

/* One row on its own, with no `id`. Borrows the JSON. */
result_row row_read(const cJSON *json);
void row_release(result_row *row);

/* ROW_STATUS_END if it names none. */
row_status row_status_of(const cJSON *row);
bool row_is_timed(const result_row *row);
bool row_is_reproducible(const result_row *row);

#endif
