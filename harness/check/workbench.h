/* What the files of the check share. */
#ifndef HARNESS_WORKBENCH_H
#define HARNESS_WORKBENCH_H

#include "check/buffer.h"
#include "check/judge.h"
#include "check/probe.h"

typedef struct stream_kit stream_kit;

struct workbench {
    warp_device *device;
    warp_stream stream;
    const bench_case *bench; /* `original`, or with segments `listed` */
    const bench_case *original;
    /* The case, with its present offsets listed in `cuts`, which no subject can reach. */
    bench_case listed;
    segments_spec listed_segments;
    int64_t *cuts;

    buffer input, offsets, outputs[REDUCE_MAX_OPS];
    void *device_outputs[REDUCE_MAX_OPS], *host_outputs[REDUCE_MAX_OPS];
    uint64_t input_checksum; /* of what the input and the offsets should hold, guards included */
    uint8_t poison;          /* the byte that last filled the outputs and their guards */
    uint64_t output_hash;    /* as last fetched */

    oracle answers;
    custom_oracle *customs[REDUCE_MAX_OPS]; /* NULL for our ops */
    char *broken_law;                       /* how an op of the user's breaks the contract */
    bool tests_laws;                        /* this workbench serves laws_check for another */

    /* For foreign subjects. */
    stream_kit *kit;
    uint64_t *right_hashes;
    size_t right_hash_count;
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

typedef struct data_set {
    const probe *design; /* NULL: the case's own data */
    exactness exact;
    const expectation *expect;
    char name[192];
    /* Outputs with the same bits deserve the same judgement, which spares most of them. */
    bool has_precedent;
    uint64_t precedent_hash;
    subject precedent_author;
    judgement precedent;
} data_set;

/* What a subject does wrong goes to its entrant; a status that is returned is the check's own. */

/* ---- workbench.c: the input ---- */

/* With segments: the case's own offsets, or others, for the data sets that are installed next. */
void workbench_cut(workbench *work, bool others);
/* Puts a probe, or for NULL the case's own data, on the device and before the oracles. */
warp_status workbench_install(workbench *work, const probe *design);
/* The oracles' half of that, for an input that has been changed since. */
warp_status workbench_read(workbench *work, const probe *design);
/* For users' ops: see custom_oracle_refine. */
warp_status workbench_refine_bounds(workbench *work);
warp_status workbench_input_is_intact(workbench *work, bool *intact);
uint64_t workbench_input_hash(const workbench *work);

/* One of the files in kernels/. */
warp_file check_kernel_file(const char *name);

/* ---- call.c: running a subject ---- */

warp_status workbench_poison(workbench *work, entrant who);
/* Executes and waits. `behind`, unless it is NULL, queues work in between. */
void workbench_call(workbench *work, entrant who, warp_status (*behind)(workbench *work));
/* Brings the outputs to the host, hashes them and inspects their guards. */
warp_status workbench_fetch(workbench *work, entrant who, const char *data_name);
/* All three. */
warp_status workbench_run(workbench *work, entrant who, const char *data_name);

/* ---- entrant.c: verdicts ---- */

extern const char LEFT_WORK_REASON[];

/* Keeps the first reason. */
void entrant_fail(entrant who, const char *data_name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Leaves the judgement of the outputs last fetched in set->precedent. */
warp_status entrant_judge(workbench *work, data_set *set, entrant who);
/* Fails the entrant if any output is wrong, with the likely cause. */
warp_status entrant_hear(workbench *work, entrant who, const char *data_name,
                         const judgement *total);
/* So that the outputs last fetched are known, should a subject give them again for other data. */
void workbench_note_right_outputs(workbench *work);

/* ---- Further trials on an installed data set. They leave the input as they found it. ---- */

/* Moves the probe's needle, if it has one, through the rows, with a launch for each place. `brief`
 * tries the ends only. */
warp_status hunt(workbench *work, const probe *design, const char *name, entrant_list field,
                 bool brief);
/* For a foreign subject that has passed on this data, on a device with warps. */
warp_status try_stream_order(workbench *work, data_set *set, entrant who);
warp_status stream_kernels_compile(warp_device *device, warp_module **module);
void stream_kit_destroy(stream_kit *kit);
/* For the foreign subjects among `field`. The oracles need to read the input again afterwards. */
warp_status try_nudges(workbench *work, const data_set *set, entrant_list field);

/* ---- laws.c ---- */

/* Sets work->broken_law if this op of the user's disagrees with itself. */
warp_status laws_check(workbench *work, int op_index);

#endif
