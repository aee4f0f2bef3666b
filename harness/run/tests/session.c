#include "run/tests/session.h"

#include "support/memory.h"
#include "support/process.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 32, FILE_LIMIT_BYTES = 1 << 26, AWAIT_STEP_US = 10000, AWAIT_STEPS = 12000 };

static char *program;
static outcome latest;

static void forget_latest(void) {
    free(latest.out);
    free(latest.err);
    cJSON_Delete(latest.document);
    latest = (outcome){0};
}

void session_use_program(const char *path) {
    program = text_copy(path);
}

static const char *program_path(void) {
    if (!program) {
        char *own = process_own_path();
        program = text_format("%s/../reduce-bench", dirname(own));
        free(own);
    }
    return program;
}

/* hipRTC replaces the signal stack of the thread that first compiles, on whose end ASan aborts. */
__attribute__((constructor)) static void let_compilers_keep_their_signal_stacks(void) {
    const char *given = getenv("ASAN_OPTIONS");
    char *options = text_format("use_sigaltstack=0:%s", given ? given : "");
    setenv("ASAN_OPTIONS", options, 1);
    free(options);
}

static int create(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
}

static pid_t start(int error_file, const char *const *command) {
    remove("results.json");
    int out = create("stdout"), err = create("stderr");
    const redirection streams[] = {{out, STDOUT_FILENO},
                                   {error_file < 0 ? err : error_file, STDERR_FILENO}};
    pid_t started;
    assert_int_equal(process_start(command, streams, COUNT_OF(streams), &started), WARP_OK);
    close(out);
    close(err);
    return started;
}

pid_t session_start(int error_file, const char *const *arguments) {
    const char *command[MAX_ARGUMENTS] = {program_path()};
    for (int i = 0; arguments[i]; i++)
        command[i + 1] = arguments[i];
    return start(error_file, command);
}

const outcome *session_shell(const char *command) {
    static const char script[] =
        "mkdir -p .bin && ln -sf \"$1\" .bin/reduce-bench && PATH=$PWD/.bin:$PATH && eval \"$2\"";
    return session_finish(
        start(-1, ARGUMENTS("/bin/sh", "-c", script, "sh", program_path(), command)));
}

void session_unpack(const warp_file *files, size_t count) {
    for (const warp_file *file = files; file < files + count; file++) {
        for (const char *slash = file->name; (slash = strchr(slash + 1, '/'));) {
            char *folder = text_format("%.*s", (int)(slash - file->name), file->name);
            mkdir(folder, 0700);
            free(folder);
        }
        FILE *stream = fopen(file->name, "we");
        assert_non_null(stream);
        fputs(file->text, stream);
        assert_int_equal(fclose(stream), 0);
    }
}

pid_t session_start_config(const char *config, ...) {
    scratch_write("config.json", "%s", config);
    const char *arguments[MAX_ARGUMENTS] = {"config.json", "--out", "results.json"};
    va_list options;
    va_start(options, config);
    for (int next = 3; (arguments[next] = va_arg(options, const char *));)
        next++;
    va_end(options);
    return session_start(-1, arguments);
}

const outcome *session_finish(pid_t started) {
    forget_latest();
    latest.code = process_wait(started);
    latest.out = text_copy(scratch_read("stdout"));
    latest.err = text_copy(scratch_read("stderr"));
    assert_lacks(latest.err, "Sanitizer"); /* a worker's report sets no exit code */
    if (access("results.json", F_OK) == 0)
        assert_int_equal(json_read_file("results.json", FILE_LIMIT_BYTES, &latest.document),
                         WARP_OK);
    latest.rows = json_member(latest.document, "results");
    return &latest;
}

void session_await(const char *text) {
    for (int step = 0; step < AWAIT_STEPS; step++) {
        if (strstr(scratch_read("stdout"), text))
            return;
        usleep(AWAIT_STEP_US);
    }
    fail_msg("the program never printed \"%s\"", text);
}

void assert_exit(const outcome *ran, int code) {
    if (ran->code != code)
        fprintf(stderr, "%s%s", ran->out, ran->err);
    assert_int_equal(ran->code, code);
}

void assert_column(const outcome *ran, const char *field, const char *expected) {
    char *joined = text_copy("");
    const cJSON *row;
    cJSON_ArrayForEach(row, ran->rows) {
        char *longer =
            text_format("%s%s%s", joined, *joined ? " " : "", json_member_text(row, field));
        free(joined);
        joined = longer;
    }
    assert_string_equal(joined, expected);
    free(joined);
}

const cJSON *row_at(const outcome *ran, int index) {
    const cJSON *row = cJSON_GetArrayItem(ran->rows, index);
    assert_non_null(row);
    return row;
}

void plant(const char *fault) {
    setenv("PLANTED_FAULT", fault, 1);
}
