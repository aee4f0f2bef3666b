#include "run/supervisor/census.h"

#include "run/channel.h"
#include "support/process.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WAIT_STEP_US = 10000, MAX_COUNT = 255 };

static bool is_running(pid_t process) {
    siginfo_t news = {0};
    return waitid(P_PID, (id_t)process, &news, WEXITED | WNOHANG | WNOWAIT) == 0 && !news.si_pid;
}

int census_take(warp_backend backend, ranks *team) {
    char *program = process_own_path();
    const char *arguments[] = {program, CENSUS_FLAG, warp_backend_name(backend), NULL};
    pid_t counter;
    warp_status status = process_start(arguments, NULL, 0, &counter);
    free(program);
    if (status != WARP_OK)
        return 0;
    for (; is_running(counter); usleep(WAIT_STEP_US))
        ranks_attend(team);
    int outcome = process_wait(counter);
    return MAX(outcome, 0);
}

void census_main(const char *backend) {
    alarm((unsigned)SETUP_LIMIT_S);
    int count = warp_device_count(site_backend(backend));
    _exit(MIN(count, MAX_COUNT));
}
