#include "results/gate/runs.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Processes differ by more than one process's samples do, so many short runs beat a few long. */
static const char BRIEF_SECONDS[] = "0.03";

enum { MOST_ARGUMENTS = 24, MOST_LOG_BYTES = 64 << 20, SHOWN_LOG_BYTES = 2000 };

static volatile sig_atomic_t running_child, ending_signal;

static void pass_on(int number) {
    ending_signal = number;
    if (running_child)
        kill(running_child, number);
}

static void handle_ending_signals(void (*handler)(int)) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], handler) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

static size_t add_option(const char **arguments, size_t count, const char *name,
                         const char *value) {
    if (value) {
        arguments[count++] = name;
        arguments[count++] = value;
    }
    return count;
}

/* The child's table is of no use here, and its messages go to the log. */
static warp_status run_logged(const char *const *arguments, const char *log_path, int *code) {
    int log = open(log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    redirection streams[] = {{nowhere, STDOUT_FILENO}, {log, STDERR_FILENO}};
    pid_t child;
    warp_status status = process_start(arguments, streams, COUNT_OF(streams), &child);
    close(log);
    close(nowhere);
    WARP_TRY(status);
    running_child = child;
    *code = process_wait(child);
    running_child = 0;
    return WARP_OK;
}

static void explain_failure(contender side, int code, const char *log_path) {
    char *log;
    size_t bytes;
    const char *ending = "";
    if (file_read(log_path, MOST_LOG_BYTES, &log, &bytes) == WARP_OK && bytes) {
        log[bytes - (log[bytes - 1] == '\n')] = '\0';
        ending = log + (bytes > SHOWN_LOG_BYTES ? bytes - SHOWN_LOG_BYTES : 0);
    }
    warp_fail(WARP_SYSTEM_ERROR, "%s %s gave no results (%s %d)%s%s", side.program, side.config,
              code < 0 ? "signal" : "exit", abs(code), *ending ? ":\n" : "", ending);
    free(log);
}

static exit_code run_in(const char *folder, contender side, const tool_options *options,
                        const char *filter, result_set *results) {
    char *results_path = text_format("%s/results.json", folder);
    char *log_path = text_format("%s/log", folder);
    char *config = text_format("%s%s", *side.config == '-' ? "./" : "", side.config);
    const char *arguments[MOST_ARGUMENTS] = {side.program, config};
    size_t count = add_option(arguments, 2, "--out", results_path);
    count = add_option(arguments, count, "--backend", options->backend);
    count = add_option(arguments, count, "--strategy", options->strategy);
    count = add_option(arguments, count, "--device", options->device);
    count = add_option(arguments, count, "--tuning", options->tuning);
    count = add_option(arguments, count, "--filter", filter);
    count = add_option(arguments, count, "--max-seconds", side.brief ? BRIEF_SECONDS : NULL);
    if (options->allow_code)
        arguments[count++] = "--allow-code";
    arguments[count] = side.brief ? "--no-ceiling" : NULL;

    int code = 0;
    exit_code outcome = EXIT_RIGHT;
    if (run_logged(arguments, log_path, &code) != WARP_OK) {
        outcome = EXIT_BAD_INPUT;
    } else if (code < 0 || code == EXIT_BAD_INPUT || access(results_path, F_OK) != 0) {
        explain_failure(side, code, log_path);
        outcome = code == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_COULD_NOT_RUN;
    } else if (results_read(results_path, results) != WARP_OK) {
        warp_fail(WARP_INVALID_ARGUMENT, "%s wrote %s", side.program, warp_error_message());
        outcome = EXIT_BAD_INPUT;
    }
    unlink(results_path);
    unlink(log_path);
    free(results_path);
    free(log_path);
    free(config);
    return outcome;
}

exit_code contender_run(contender side, const tool_options *options, const char *filter,
                        result_set *results) {
    const char *parent = getenv("TMPDIR");
    char *folder = text_format("%s/reduce-bench-XXXXXX", parent && *parent ? parent : P_tmpdir);
    exit_code outcome = EXIT_COULD_NOT_RUN;
    handle_ending_signals(pass_on);
    if (mkdtemp(folder)) {
        outcome = run_in(folder, side, options, filter, results);
        rmdir(folder);
    } else {
        warp_fail(WARP_SYSTEM_ERROR, "%s: cannot create: %s", folder, strerror(errno));
    }
    free(folder);
    handle_ending_signals(SIG_DFL);
    if (ending_signal)
        raise(ending_signal);
    return outcome;
}
