/* One config being read: its tree, the memory that its cases point into, and its plain values. */
#ifndef HARNESS_CONFIG_READER_H
#define HARNESS_CONFIG_READER_H

#include "config/case.h"
#include "data/number.h"
#include "support/json.h"

typedef struct reader {
    const char *path;
    cJSON *root;
    void **kept;
    size_t kept_count;
    const char **input_paths;
    size_t input_path_count;
    reduce_custom_op ops[CONFIG_MAX_DEFINITIONS];
    size_t op_count;
    user_kernel kernels[CONFIG_MAX_DEFINITIONS];
    size_t kernel_count;
} reader;

/* With `cases`, that list is left empty in the tree, and its items come from the stream. */
warp_status reader_open(reader *config, const char *path, const char *text, json_stream *cases);
void reader_close(reader *config);
/* Hands `memory` to the reader, which frees it on closing. */
void *keep(reader *config, void *memory);
/* Frees all but the first `count` that were kept. */
void release_kept(reader *config, size_t count);

/* Fails with "FILE: cases[2].shape[0]: cause". A `place` outside the tree is a command-line option,
 * and is called by its member name. */
warp_status refuse(const reader *config, const cJSON *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Puts the place in front of another component's failure, if `status` is one. */
warp_status locate(const reader *config, const cJSON *place, warp_status status);
/* "unknown KIND", with the nearest of `names` or else all of them. */
warp_status refuse_word(const reader *config, const cJSON *place, const char *kind,
                        const char *word, const char *const *names, size_t count);

extern const char TOO_MANY_CASES[];

bool is_note(const cJSON *member);
/* Every member of `object` is a note or one of `names`. */
warp_status check_members(const reader *config, const cJSON *object, const char *const *names,
                          size_t count);
/* The member's name can stand in C source. */
warp_status check_identifier(const reader *config, const cJSON *member);

warp_status read_text(const reader *config, const cJSON *item, const char **text);
/* A file that the config names, as a path from the working directory. It counts as an input. */
warp_status read_path(reader *config, const cJSON *item, const char **path);
/* Takes a JSON number, true, false, or a string that number_parse reads. */
warp_status read_number(const reader *config, const cJSON *item, number *value);
warp_status read_whole_number(const reader *config, const cJSON *item, number lowest,
                              number highest, number *value);

#endif
