/* A tuning's entries, which tuning_file.c reads and writes as the lines of docs/tuning.md. */
#ifndef REDUCE_TUNING_FILE_H
#define REDUCE_TUNING_FILE_H

#include <reduce.h>

enum { TUNING_LINE_BYTES = 4096 };

/* All of its text lies in one allocation, `line`. Words are one space apart. */
typedef struct tuning_entry {
    char *line;
    const char *version, *device, *problem, *strategy;
    reduce_constant constants[REDUCE_MAX_CONSTANTS];
    size_t constant_count;
} tuning_entry;

/* Of entries with the same version, device and problem, the last counts. */
struct reduce_tuning {
    tuning_entry *entries;
    size_t count, room;
};

warp_status tuning_add_line(reduce_tuning *tuning, const char *line);
/* In place: drops the blanks at both ends, and leaves one space for each other run of them. */
char *tuning_tidy(char *text);

static inline reduce_options tuning_entry_options(const tuning_entry *entry) {
    return (reduce_options){.strategy = entry->strategy,
                            .constants = entry->constants,
                            .constant_count = entry->constant_count};
}

#endif
