/* Child processes, started without a shell. */
#ifndef HARNESS_PROCESS_H
#define HARNESS_PROCESS_H

#include <sys/types.h>
#include <warp_runtime.h>

/* The child's descriptor `child` is a copy of our `parent`. */
typedef struct redirection {
    int parent, child;
} redirection;

/* `arguments` ends with NULL, and its first is the program's path: PATH is not searched. The child
 * starts with no signal blocked, and with SIGPIPE's default action. */
warp_status process_start(const char *const *arguments, const redirection *redirections,
                          size_t redirection_count, pid_t *child);
/* The exit code, or minus the signal that ended it. Waits on through interruptions. */
int process_wait(pid_t child);
/* This program's own path, to free. */
char *process_own_path(void);

#endif
