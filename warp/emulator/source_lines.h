/* From a kernel's return addresses to lines of its source, by binutils' addr2line. */
#ifndef EMULATOR_SOURCE_LINES_H
#define EMULATOR_SOURCE_LINES_H

#include "state.h"

/* "sum.h:12 from rows.c:40", leaving out the frames within warp.h. */
typedef struct source_place {
    char text[256];
} source_place;

source_place source_place_of(const gpu_launch *launch, const instruction *at);

#endif
