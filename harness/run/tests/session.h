/* Runs reduce-bench in a scratch folder. Configs are written with ' for ". */
#ifndef TEST_SESSION_H
#define TEST_SESSION_H

#include "support/json.h"
#include "support/tests/scratch.h"

#include <sys/types.h>

typedef struct outcome {
    int code; /* or minus the signal */
    char *out, *err;
    cJSON *document; /* results.json, if it was written */
    cJSON *rows;
} outcome;

/* The program to run instead of the reduce-bench beside the tests' folder. */
void session_use_program(const char *path);

/* Standard error goes to `error_file` if that is not -1. */
pid_t session_start(int error_file, const char *const *arguments);
/* The outcome lasts until the next one. */
const outcome *session_finish(pid_t started);
/* Waits until the running program has printed `text` on standard output. */
void session_await(const char *text);

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) session_finish(session_start(-1, ARGUMENTS(__VA_ARGS__)))
/* Runs that text as config.json, with --out results.json. */
#define RUN_CONFIG(...) session_finish(session_start_config(__VA_ARGS__, NULL))
pid_t session_start_config(const char *config, ...) __attribute__((sentinel));

/* A command line for sh, in which `reduce-bench` is the program. */
const outcome *session_shell(const char *command);
/* Writes them as they are, with their folders. */
void session_unpack(const warp_file *files, size_t count);

/* Shows the program's output if it differs. */
void assert_exit(const outcome *ran, int code);

/* One field of every row, joined by spaces: "pass fail". */
void assert_column(const outcome *ran, const char *field, const char *expected);
const cJSON *row_at(const outcome *ran, int index);

/* Sets PLANTED_FAULT, for a test that stands in for the program. */
void plant(const char *fault);

#endif
