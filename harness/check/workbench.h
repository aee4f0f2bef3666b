/* What the files of the check share. */
#ifndef HARNESS_WORKBENCH_H
#define HARNESS_WORKBENCH_H

#include "check/buffer.h"
#include "check/judge.h"
#include "check/probe.h"

struct workbench {
    warp_device *device;
    warp_stream stream;
    const bench_case *bench; /* the caller's, or with segments `listed` */
    /* The case, with the offsets now on the device listed in `cuts`, which no subject can reach. */
    bench_case listed;
    segments_spec listed_segments;
    int64_t *cuts;
    const bench_case *original;
    buffer input, offsets, outputs[REDUCE_MAX_OPS];
    void *device_outputs[REDUCE_MAX_OPS], *host_outputs[REDUCE_MAX_OPS];
    oracle answers;
    uint64_t input_checksum; /* of what the input and the offsets should hold, guards included */
};

/* One subject, and how it has fared. */
typedef struct entrant {
    const subject *runner;
    verdict *outcome;
    warp_status *status;
} entrant;

typedef struct entrant_list {
    const entrant *items;
    size_t count;
} entrant_list;

static inline bool entrant_is_standing(entrant who) {
    return who.outcome->passed && *who.status == WARP_OK;
}

/* Keeps the first reason. */
void entrant_fail(entrant who, const char *data_name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Fails the entrant if any output is wrong. */
void entrant_hear(entrant who, const char *data_name, const judgement *total,
                  const bench_case *bench);

/* With segments: the case's own offsets, or others, for the data sets that are installed next. */
void workbench_cut(workbench *work, bool others);
/* Puts a probe, or for NULL the case's own data, on the device and before the oracle. */
warp_status workbench_install(workbench *work, const probe *design);
warp_status workbench_input_is_intact(workbench *work, bool *intact);
uint64_t workbench_input_hash(const workbench *work);

/* Poisons the outputs, runs the subject, fetches the outputs and inspects their guards. What the
 * subject does wrong goes to `who`; the result is the check's own status. */
warp_status workbench_run(workbench *work, entrant who, const char *data_name);
uint64_t workbench_output_hash(const workbench *work);

/* Moves the needle of an installed probe, if it has one, through the rows, with a launch for each
 * place. `brief` tries the ends only. Leaves the input as it found it. */
warp_status hunt(workbench *work, const probe *design, const char *name, entrant_list field,
                 bool brief);

#endif
