#include "support/process.h"

#include "support/memory.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void reset_signals(posix_spawnattr_t *attributes) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

warp_status process_start(const char *const *arguments, const redirection *redirections,
                          size_t redirection_count, pid_t *child) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    reset_signals(&attributes);
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    for (size_t i = 0; i < redirection_count && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, redirections[i].parent,
                                                 redirections[i].child);
    if (!error)
        error = posix_spawn(child, arguments[0], &actions, &attributes, (char *const *)arguments,
                            environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error)
        return warp_fail(WARP_SYSTEM_ERROR, "%s: cannot start: %s", arguments[0], strerror(error));
    return WARP_OK;
}

int process_wait(pid_t child) {
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return -SIGCHLD; /* it was ignored, so the child's status is lost */
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

char *process_own_path(void) {
    char *path = realpath("/proc/self/exe", NULL);
    return path ? path : text_copy("/proc/self/exe");
}
