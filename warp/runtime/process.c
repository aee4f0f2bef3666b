#include "process.h"

#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Gives 0 or an error number. */
static int spawn(const char *const *arguments, int log, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    if (posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0))
        error = ENOMEM;
    else
        error =
            posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

warp_status process_run(const char *const *arguments, bool *succeeded, char **output) {
    int log = memfd_create("warp-log", MFD_CLOEXEC);
    pid_t child = 0;
    int error = log < 0 ? errno : spawn(arguments, log, &child);
    warp_blob printed = {0};
    if (!error) {
        /* A program that ignores SIGCHLD gets no exit status, so there 0 stands. */
        int exit_status = 0;
        TEMP_FAILURE_RETRY(waitpid(child, &exit_status, 0));
        *succeeded = exit_status == 0;
        error = file_read_all(log, &printed) ? 0 : ENOMEM;
    }
    if (log >= 0)
        close(log);
    *output = printed.data;
    if (!error)
        return WARP_OK;
    if (error == ENOMEM)
        return out_of_host_memory();
    warp_fail(WARP_SYSTEM_ERROR, "cannot run %s: %s", arguments[0], strerror(error));
    return WARP_SYSTEM_ERROR;
}
