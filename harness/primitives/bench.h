/* A primitive_bench, as the files of this folder share it. */
#ifndef PRIMITIVES_BENCH_H
#define PRIMITIVES_BENCH_H

#include "primitives/model.h"
#include "primitives/primitives.h"

typedef enum call_signature {
    SIGNATURE_VALUE,
    SIGNATURE_OPERAND,
    SIGNATURE_UNIFORM, /* an operand on which all lanes agree */
    SIGNATURE_FLAG,
    SIGNATURE_INDEX,
    SIGNATURE_BALLOT,
    SIGNATURE_ELECT,
    SIGNATURE_BLOCK
} call_signature;

typedef struct primitive_entry {
    const char *name;
    const char *listing; /* its line of PRIMITIVES */
    primitive_model *model;
    call_signature signature;
    int detail;
} primitive_entry;

typedef struct timed_chain {
    const warp_kernel *kernel;
    warp_launch_shape shape;
    primitive_params params;
} timed_chain;

struct primitive_bench {
    const primitive_entry *entry;
    const element_format *format;
    int line;
    uint64_t seed;
    warp_device *device;
    warp_module *module;
    warp_kernel *check_kernel, *time_kernel;
    thread_record *device_records; /* for the largest block; NULL on a compile target */
    timed_chain chains[PRIMITIVE_THROUGHPUT + 1];
};

#endif
